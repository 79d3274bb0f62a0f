#include "runtime/poller.hpp"

#include "runtime/deferred_free.hpp"
#include "runtime/stream.hpp"

#include <pthread.h>
#include <thread>

namespace candor::runtime {
namespace {

constexpr std::chrono::milliseconds polling_interval(20);

std::atomic<bool> polling_is_wanted = false;
std::atomic<bool> has_poller = false;
std::mutex polling_mutex;
bool polling_has_stopped = false; ///< under that mutex

/// Returns whether anything is left.
bool poll_once() noexcept try {
  const bool has_commands = Stream::poll_watched();
  return release_unused_memory() || has_commands;
} catch (const std::bad_alloc&) {
  return true;
}

void* run_poller(void*) {
  pthread_setname_np(pthread_self(), poller_name);
  for (std::chrono::nanoseconds pause = polling_interval;;) {
    polling_is_wanted.wait(false);
    std::this_thread::sleep_for(pause);
    const auto start = std::chrono::steady_clock::now();
    const LockedSection section;
    const std::lock_guard lock(polling_mutex);
    if (polling_has_stopped) return nullptr;
    polling_is_wanted = false;
    if (poll_once()) polling_is_wanted = true;
    // A long list of things that stay in use takes at most a tenth of a core.
    pause = std::clamp<std::chrono::nanoseconds>(10 * (std::chrono::steady_clock::now() - start), polling_interval,
                                                 std::chrono::seconds(1));
  }
}

} // namespace

void request_polling() noexcept {
  if (!polling_is_wanted && !polling_is_wanted.exchange(true)) polling_is_wanted.notify_one();
  if (has_poller || has_poller.exchange(true)) return;
  if (pthread_t thread{}; pthread_create(&thread, nullptr, run_poller, nullptr) == 0)
    pthread_detach(thread);
  else
    has_poller = false;
}

void stop_polling() {
  const std::lock_guard lock(polling_mutex);
  polling_has_stopped = true;
}

} // namespace candor::runtime
