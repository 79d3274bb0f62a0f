#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Rewrites the operations that Clang emits for the host's processor, and that a GPU's back end would reject or call a
/// run-time library for.
void expand_unsupported_gpu_operations(Module& module);

} // namespace candor::lower
