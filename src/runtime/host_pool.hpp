// The threads that run host tasks, and that wait where a driver cannot.
#pragma once

#include <functional>

namespace candor::runtime {

/// `job` must not throw. Jobs may block on each other, so one that finds no idle thread gets a new one, up to a limit.
void run_on_host_worker(std::function<void()> job);

bool on_host_worker();

/// Returns once no job is queued or running.
void wait_for_host_pool();

} // namespace candor::runtime
