// The host workers: threads that run host tasks, and that block in place of the submitting thread.
#pragma once

#include <functional>

namespace candor::runtime {

/// Queues a job, which must not throw. Jobs may wait for each other, so the pool grows while all of them are blocked.
void run_on_host_worker(std::function<void()> job);

bool on_host_worker();

/// Waits until no job is queued or running. Returns whether there was one.
bool wait_for_host_pool();

bool is_host_pool_idle();

/// Lets the child of a `fork`, which has none of the pool's threads, start new ones.
void forget_host_workers();

} // namespace candor::runtime
