#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Turns the atomic built-ins into LLVM's instructions.
void expand_atomics(Job& job);

} // namespace candor::lower
