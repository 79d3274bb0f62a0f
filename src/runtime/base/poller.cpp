#include "runtime/base/poller.hpp"

#include "runtime/base/cleanup.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <pthread.h>
#include <thread>

namespace candor::runtime {
namespace {

constexpr std::chrono::milliseconds polling_interval(20);

std::array<std::atomic<bool (*)()>, 2> poll_functions{}; ///< The index is a `Polled`.
std::atomic<bool> polling_is_wanted = false;
std::atomic<bool> has_poller = false;
std::mutex polling_mutex;
bool polling_has_stopped = false; ///< `polling_mutex` guards it.

/// Returns whether anything is left to poll.
bool poll_once() noexcept try {
  bool has_more = false;
  for (const std::atomic<bool (*)()>& entry : poll_functions)
    if (const auto poll = entry.load()) has_more |= poll();
  return has_more;
} catch (const std::bad_alloc&) {
  return true;
}

void* run_poller(void*) {
  pthread_setname_np(pthread_self(), poller_thread_name);
  for (std::chrono::nanoseconds pause = polling_interval;;) {
    polling_is_wanted.wait(false);
    std::this_thread::sleep_for(pause);
    const auto start = std::chrono::steady_clock::now();
    const LockedSection section;
    const std::lock_guard lock(polling_mutex);
    if (polling_has_stopped) return nullptr;
    polling_is_wanted = false;
    if (poll_once()) polling_is_wanted = true;
    // However long the lists are, polling takes at most a tenth of a core.
    pause = std::clamp<std::chrono::nanoseconds>(10 * (std::chrono::steady_clock::now() - start), polling_interval,
                                                 std::chrono::seconds(1));
  }
}

} // namespace

void request_polling(Polled subject, bool (*poll)()) noexcept {
  poll_functions.at(static_cast<size_t>(subject)) = poll;
  if (!polling_is_wanted && !polling_is_wanted.exchange(true)) polling_is_wanted.notify_one();
  if (has_poller || has_poller.exchange(true)) return;
  if (pthread_t thread{}; pthread_create(&thread, nullptr, run_poller, nullptr) == 0)
    pthread_detach(thread);
  else
    has_poller = false;
}

void pause_polling() { polling_mutex.lock(); }

void resume_polling(bool is_child) {
  if (is_child) has_poller = false;
  polling_mutex.unlock();
}

void stop_polling() {
  const std::lock_guard lock(polling_mutex);
  polling_has_stopped = true;
}

} // namespace candor::runtime
