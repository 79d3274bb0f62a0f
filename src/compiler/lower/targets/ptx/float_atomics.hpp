#pragma once

#include "compiler/lower/ir/helpers.hpp"

namespace candor::lower {

/// Keeps subnormals in atomic additions of floats. In global memory, the instruction flushes them to zero. That changes
/// the sum only if the operand is tiny, so a tiny operand takes another path.
void keep_subnormals_in_atomics(Module& module);

} // namespace candor::lower
