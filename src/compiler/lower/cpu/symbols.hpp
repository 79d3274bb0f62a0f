// What debuggers and profilers see of a CPU kernel.
#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

/// The last step before code is made. It names the functions after the kernel, and makes whole whatever line tables the
/// steps before have left.
void name_for_tools(Job& job);

} // namespace candor::lower
