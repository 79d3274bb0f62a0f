// A signal that ends the process gets its Diagnostic first, if a kernel or device memory is to blame.
#pragma once

#include "runtime/command.hpp"

namespace candor::runtime {

/// Appends what the handlers tell to the arguments of a kernel on the built-in CPU.
void add_trailer(Command& command);

/// Installs the handlers at the first call. Those that were there before still run, afterwards.
void watch_for_crashes(const Device& device);

} // namespace candor::runtime
