#include "runtime/base/host_pool.hpp"

#include "runtime/base/failure.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <pthread.h>
#include <thread>

namespace candor::runtime {
namespace {

/// Up to this many threads, a job that finds no idle thread gets a new one at once. Further threads start only while no
/// job finishes, and end when they run out of jobs.
constexpr size_t kept_threads = 256;

/// The pool adds `kept_threads` threads when no job has finished for a while. That time is `stall_time` for every
/// `kept_threads` threads that the pool has.
constexpr std::chrono::milliseconds stall_time(10);

thread_local bool is_worker = false;

struct HostPool {
  void work() {
    pthread_setname_np(pthread_self(), "candor-host");
    is_worker = true;
    std::unique_lock lock(mutex);
    while (threads <= kept_threads || !jobs.empty()) {
      arrived.wait(lock, [this] { return !jobs.empty(); });
      std::function<void()> job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      job();
      job = nullptr; // Its captures are destroyed without the lock.
      lock.lock();
      ++finished;
      if (--unfinished == 0) emptied.notify_all();
    }
    --threads;
  }

  void add_thread() {
    std::thread(&HostPool::work, this).detach();
    ++threads;
  }

  /// Runs while some jobs have no thread, and adds threads if the pool stalls: all running jobs may be waiting for a
  /// queued one.
  void supervise() {
    pthread_setname_np(pthread_self(), "candor-host");
    std::unique_lock lock(mutex);
    for (bool has_warned = false; unfinished > threads;) {
      const uint64_t before = finished;
      const auto pause = stall_time * (threads / kept_threads);
      lock.unlock();
      std::this_thread::sleep_for(pause);
      lock.lock();
      try {
        for (size_t added = 0; finished == before && added < kept_threads && unfinished > threads; ++added)
          add_thread();
      } catch (const std::exception&) {
        if (!std::exchange(has_warned, true))
          print_unthrowable("host tasks are waiting, and no further thread can be started: ", std::current_exception());
      }
    }
    has_supervisor = false;
  }

  std::mutex mutex;
  std::condition_variable arrived;
  std::condition_variable emptied;
  std::deque<std::function<void()>> jobs;
  size_t threads = 0;
  size_t unfinished = 0;
  uint64_t finished = 0;
  bool has_supervisor = false;
};

std::atomic<HostPool*> started = nullptr;

} // namespace

void run_on_host_worker(std::function<void()> job) {
  HostPool& pool = *(started = &never_destroyed<HostPool>());
  const std::lock_guard lock(pool.mutex);
  try {
    if (pool.unfinished >= pool.threads && pool.threads < kept_threads) {
      pool.add_thread();
    } else if (pool.unfinished >= pool.threads && !pool.has_supervisor) {
      std::thread(&HostPool::supervise, &pool).detach();
      pool.has_supervisor = true;
    }
  } catch (const std::system_error& error) {
    raise(Report(Code::out_of_memory, "cannot start a thread for work on the host: {}", error.what())
              .fact("threads", pool.threads)
              .fix("{}", fix_for_threads));
  }
  pool.jobs.push_back(std::move(job));
  ++pool.unfinished;
  pool.arrived.notify_one();
}

bool on_host_worker() { return is_worker; }

bool is_host_pool_idle() {
  HostPool* pool = started;
  if (!pool) return true;
  const std::lock_guard lock(pool->mutex);
  return pool->unfinished == 0;
}

void forget_host_workers() {
  if (HostPool* pool = started) std::construct_at(pool);
}

bool wait_for_host_pool() {
  HostPool* pool = started;
  if (!pool) return false;
  std::unique_lock lock(pool->mutex);
  const bool has_jobs = pool->unfinished != 0;
  pool->emptied.wait(lock, [&] { return pool->unfinished == 0; });
  return has_jobs;
}

} // namespace candor::runtime
