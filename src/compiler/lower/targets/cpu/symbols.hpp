// What debuggers and profilers see of a CPU kernel.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Names the functions after the kernel, and repairs the line tables that earlier passes have left. This must be the
/// last pass before code generation.
void add_debugger_symbols(Job& job);

} // namespace candor::lower
