// Prints a Diagnostic before a signal ends the process, if a kernel or device memory has caused the signal.
#pragma once

#include "runtime/devices/device.hpp"

namespace candor::runtime {

/// Installs the signal handlers at the first call. Handlers that were installed earlier still run after them.
void watch_for_crashes(const Device& device);

} // namespace candor::runtime
