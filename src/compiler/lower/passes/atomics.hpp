#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// An atomic has this metadata if the source asks for the scope of the system. Its own scope may have been widened.
inline constexpr StringLiteral system_scope_mark = "candor.system_scope";

/// Turns the atomic built-ins into LLVM's instructions.
void expand_atomics(Job& job);

} // namespace candor::lower
