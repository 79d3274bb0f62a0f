#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Gives `printf` the address of the log that it writes to.
void expand_print_log(Job& job);

} // namespace candor::lower
