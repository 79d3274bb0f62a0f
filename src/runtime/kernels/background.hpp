// Lowers kernels on host workers, for launches that can meanwhile use other code.
#pragma once

#include "runtime/devices/device.hpp"

#include <functional>

namespace candor::runtime {

/// Runs `lower` on a worker, and then the function that it returns, which loads the code. A device whose driver may
/// wait for running kernels in that call gets it from `load_pending_variants` instead, since a running kernel may be
/// waiting for the host. Failures are only logged. Jobs that have not started when the program exits are dropped.
void lower_in_background(const Device& device, std::function<std::function<void()>()> lower);

bool has_pending_variants();

/// Call this only while no driver has work, and without locks.
void load_pending_variants() noexcept;

/// Calls `job` with each number below `count`, on this thread and on workers. Rethrows the failure of the lowest.
void run_in_parallel(size_t count, const std::function<void(size_t)>& job);

} // namespace candor::runtime
