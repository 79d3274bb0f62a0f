#include "runtime/host_pool.hpp"

#include "runtime/failure.hpp"
#include "runtime/process.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <pthread.h>
#include <thread>

namespace candor::runtime {
namespace {

constexpr size_t max_threads = 256;

thread_local bool is_worker = false;

struct HostPool {
  HostPool() { watch_process(); }

  void work() {
    pthread_setname_np(pthread_self(), "candor-host");
    is_worker = true;
    std::unique_lock lock(mutex);
    while (true) {
      arrived.wait(lock, [this] { return !jobs.empty(); });
      std::function<void()> job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      std::exchange(job, nullptr)();
      lock.lock();
      if (--unfinished == 0) emptied.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable arrived;
  std::condition_variable emptied;
  std::deque<std::function<void()>> jobs;
  size_t threads = 0;
  size_t unfinished = 0;
};

std::atomic<HostPool*> started = nullptr;

} // namespace

void run_on_host_worker(std::function<void()> job) {
  HostPool& pool = *(started = &immortal<HostPool>());
  const std::lock_guard lock(pool.mutex);
  if (pool.unfinished >= pool.threads && pool.threads < max_threads) {
    try {
      std::thread(&HostPool::work, &pool).detach();
    } catch (const std::system_error& error) {
      raise(Report(Code::out_of_memory, "cannot start a thread for work on the host: {}", error.what())
                .fact("threads", pool.threads)
                .fix("raise the limit on processes (ulimit -u, or that of the job or container), or free memory"));
    }
    ++pool.threads;
  }
  pool.jobs.push_back(std::move(job));
  ++pool.unfinished;
  pool.arrived.notify_one();
}

bool on_host_worker() { return is_worker; }

void wait_for_host_pool() {
  HostPool* pool = started;
  if (!pool) return;
  std::unique_lock lock(pool->mutex);
  pool->emptied.wait(lock, [&] { return pool->unfinished == 0; });
}

} // namespace candor::runtime
