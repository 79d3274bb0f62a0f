// Turns a signal in a kernel of the built-in CPU device into a failure of its command.
#pragma once

#include "runtime/devices/device.hpp"

#include <csignal>

namespace candor::runtime {

/// Returns "reads from" or "writes to", for the instruction that has caused a fault.
std::string_view access_verb(const void* context);

/// If the calling thread is running a kernel, this stops that launch, and does not return. It is for a signal handler.
void leave_faulty_kernel(const candor_host_threads& threads, const siginfo_t& info, const void* context);

/// Zeroes the first word of the scratch memory of a kernel that was stopped, as the kernel would have done at its end.
void reset_scratch(const candor_host_run& run);

} // namespace candor::runtime
