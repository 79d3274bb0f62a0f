// Handles the signals of faults. A fault in a kernel fails its command, and a fault at device memory gets a Diagnostic
// before it ends the process.
#pragma once

#include "runtime/devices/device.hpp"

namespace candor::runtime {

/// Installs the signal handlers at the first call. Handlers that were installed earlier still run after them.
void watch_for_crashes(const Device& device);

} // namespace candor::runtime
