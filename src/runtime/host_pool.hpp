// The threads that run host tasks, and that wait where a driver cannot.
#pragma once

#include <functional>

namespace candor::runtime {

/// `job` must not throw. Jobs may block on each other, so the pool grows for as long as they all do.
void run_on_host_worker(std::function<void()> job);

bool on_host_worker();

/// Waits until no job is queued or running. Returns whether there was one.
bool wait_for_host_pool();

} // namespace candor::runtime
