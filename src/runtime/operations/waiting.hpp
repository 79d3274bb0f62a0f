// Watches the work-items that wait in a loop on the built-in CPU device (see compiler/lower/passes/waiting.hpp).
#pragma once

#include "runtime/devices/device.hpp"

namespace candor::runtime {

/// Returns the function that the device's kernels call while they wait.
abi::WaitObserver* wait_observer_for(const Device& device);

/// `is_certain` says that the wait has been given up. Otherwise it goes on, and the report is a warning.
Report describe_endless_wait(bool is_certain);

} // namespace candor::runtime
