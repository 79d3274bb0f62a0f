#include "runtime/kernels/background.hpp"

#include "diagnostic/log.hpp"
#include "runtime/base/host_pool.hpp"
#include "runtime/base/process.hpp"
#include "runtime/base/shutdown.hpp"
#include "support/thread_id.hpp"
#include "toolchain/lowerer.hpp"

#include <condition_variable>
#include <deque>
#include <unistd.h>

namespace candor::runtime {
namespace {

struct Background {
  std::mutex mutex;
  std::deque<std::function<void()>> jobs;
  std::deque<std::function<void()>> loads;
  unsigned workers = 0;
  std::condition_variable worker_ended;
};

std::atomic<bool> has_loads = false;

/// Runs the first function of a list without the lock.
void run_first(std::deque<std::function<void()>>& list, std::unique_lock<std::mutex>& lock) noexcept {
  const std::function<void()> job = std::move(list.front());
  list.pop_front();
  lock.unlock();
  try {
    try {
      job();
    } catch (const std::exception& error) {
      log::at(log::Level::info, "a faster variant of a kernel could not be made: {}", error.what());
    }
  } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the kernel runs without that variant
  }
  lock.lock();
}

void work_in_background() noexcept {
  Background& background = never_destroyed<Background>();
  std::unique_lock lock(background.mutex);
  while (!background.jobs.empty() && !has_begun_to_exit()) run_first(background.jobs, lock);
  --background.workers;
  background.worker_ended.notify_all();
}

/// Stops the background work before any exit handler runs, since a worker may be inside a driver's compiler that has
/// just registered some. `exit` first destroys the thread-local objects of its thread. Unlike
/// devices/exit_handlers.hpp, this also works in a program that gets Candor through another library.
struct StopAtExit {
  ~StopAtExit() {
    if (is_forked() || thread_id() != getpid()) return;
    Background& background = never_destroyed<Background>();
    std::unique_lock lock(background.mutex);
    background.jobs.clear();
    background.worker_ended.wait(lock, [&] { return background.workers == 0; });
  }
};

} // namespace

void lower_in_background(const Device& device, std::function<std::function<void()>()> lower) {
  thread_local const StopAtExit stop_at_exit;
  Background& background = never_destroyed<Background>();
  const std::lock_guard lock(background.mutex);
  background.jobs.emplace_back([&background, &device, lower = std::move(lower)] {
    std::function<void()> load = lower();
    if (!device.target_traits().loads_when_idle) return load();
    const std::lock_guard lock(background.mutex);
    background.loads.push_back(std::move(load));
    has_loads = true;
  });
  // The other half of the cores is left for the program, and for the kernels that it has to wait for.
  if (background.workers >= std::max(usable_cores() / 2, 1U)) return;
  run_on_host_worker(work_in_background);
  ++background.workers;
}

bool has_pending_variants() { return has_loads.load(std::memory_order_relaxed); }

void load_pending_variants() noexcept {
  Background& background = never_destroyed<Background>();
  std::unique_lock lock(background.mutex);
  while (!background.loads.empty()) run_first(background.loads, lock);
  has_loads = false;
}

void run_in_parallel(size_t count, const std::function<void(size_t)>& job) {
  // A worker may start only after this function has returned. It then finds no number left, and does not call `job`.
  struct Shared {
    std::mutex mutex;
    std::condition_variable finished;
    size_t next = 0;
    size_t done = 0;
    std::vector<std::exception_ptr> failures;
  };
  const auto shared = std::make_shared<Shared>();
  shared->failures.resize(count);
  const auto work = [shared, count, &job] {
    std::unique_lock lock(shared->mutex);
    while (shared->next < count) {
      const size_t number = shared->next++;
      lock.unlock();
      try {
        job(number);
      } catch (...) {
        shared->failures[number] = std::current_exception();
      }
      lock.lock();
      if (++shared->done == count) shared->finished.notify_one();
    }
  };
  try {
    for (size_t helper = 1; helper < std::min<size_t>(count, usable_cores()); ++helper) run_on_host_worker(work);
  } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): this thread does what the others do not
  }
  work();
  std::unique_lock lock(shared->mutex);
  shared->finished.wait(lock, [&] { return shared->done == count; });
  for (const std::exception_ptr& failure : shared->failures)
    if (failure) std::rethrow_exception(failure);
}

} // namespace candor::runtime
