#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Inlines every function that is not recursive into the kernel, and makes indirect calls direct.
void flatten(Job& job);

} // namespace candor::lower
