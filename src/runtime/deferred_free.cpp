#include "runtime/deferred_free.hpp"

#include "runtime/cleanup.hpp"
#include "runtime/failure.hpp"
#include "runtime/host_pool.hpp"
#include "runtime/poller.hpp"
#include "runtime/stream.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <thread>

namespace candor::runtime {
namespace {

using Blocker = DeferredFree::Blocker;
using DeferredList = std::list<std::unique_ptr<DeferredFree>>;

/// Allocations wait while more than this is deferred. Each entry counts as a page more than its size.
constexpr uint64_t deferred_limit = 256 << 20;
constexpr uint64_t entry_overhead = 4096;

/// How long an allocation waits for the next release, by what the oldest memory waits for.
struct Patience {
  std::chrono::milliseconds held_command;
  std::chrono::milliseconds device;
};

constexpr Patience patience_at_limit{std::chrono::seconds(1), std::chrono::seconds(5)};
constexpr Patience patience_before_failing{std::chrono::seconds(5), std::chrono::seconds(60)};

struct Deferred {
  std::mutex mutex;
  DeferredList recent;  ///< oldest first
  DeferredList overdue; ///< those that an allocation has given up waiting for
};

// A sweep takes its entries out of the lists, so that drivers are called without the lock. These count them too.
std::atomic<bool> is_sweeping = false;
std::atomic<uint64_t> recent_weight = 0;
std::atomic<uint64_t> overdue_weight = 0;
std::atomic<uint64_t> all_deferred_bytes = 0;
std::atomic<uint64_t> release_count = 0;
std::atomic<Blocker> oldest_blocker = Blocker::device;
std::atomic<unsigned> timeouts = 0; ///< since nothing was overdue

uint64_t weight_of(const DeferredFree& memory) { return memory.bytes + entry_overhead; }

Blocker poll_or_keep(DeferredFree& memory) try { return memory.poll(); } catch (const std::bad_alloc&) {
  return Blocker::device;
}

void sweep_list(DeferredList& list, std::atomic<uint64_t>& weight, bool whole) {
  std::mutex& mutex = never_destroyed<Deferred>().mutex;
  DeferredList taken;
  std::unique_lock lock(mutex);
  taken.swap(list);
  lock.unlock();
  for (auto entry = taken.begin(); entry != taken.end();) {
    if (const Blocker blocker = poll_or_keep(**entry); blocker != Blocker::none) {
      if (entry++ == taken.begin()) oldest_blocker = blocker;
      if (!whole) break;
      continue;
    }
    (*entry)->release();
    ++release_count;
    all_deferred_bytes -= (*entry)->bytes;
    weight -= weight_of(**entry);
    entry = taken.erase(entry);
  }
  lock.lock();
  list.splice(list.begin(), taken);
}

/// Does nothing while another thread is at it.
void sweep(bool whole) {
  if (all_deferred_bytes == 0) return;
  const LockedSection section;
  if (is_sweeping.exchange(true)) return;
  tsan::acquire(&is_sweeping);
  Deferred& deferred = never_destroyed<Deferred>();
  if (whole) sweep_list(deferred.overdue, overdue_weight, true);
  sweep_list(deferred.recent, recent_weight, whole);
  if (overdue_weight == 0) timeouts = 0;
  tsan::release(&is_sweeping);
  is_sweeping = false;
}

/// A vendor's driver may wait for all running kernels when it frees memory, and one of them may be waiting for the
/// program. So memory that is not needed yet stays where it is while such a device is busy.
void sweep_unless_blocking(bool whole) try {
  const auto is_vendors_work = [](const Stream::Mark& end) {
    return !end.stream->device.is_builtin_cpu() && !end.is_passed();
  };
  if (all_deferred_bytes != 0 && std::ranges::none_of(Stream::ends_since(0), is_vendors_work)) sweep(whole);
} catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): the poller tries again
}

/// Returns whether `release_count` has moved on from `seen`.
bool await_release(uint64_t seen, Patience patience, bool whole) {
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    sweep(whole);
    const bool is_empty = all_deferred_bytes == 0;
    if (release_count != seen) return true;
    const auto waited = std::chrono::steady_clock::now() - start;
    if (is_empty || waited >= (oldest_blocker == Blocker::held_command ? patience.held_command : patience.device))
      return false;
    std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 16, std::chrono::milliseconds(10)));
  }
}

void mark_overdue() {
  Deferred& deferred = never_destroyed<Deferred>();
  const std::lock_guard lock(deferred.mutex);
  for (const std::unique_ptr<DeferredFree>& memory : deferred.recent) {
    overdue_weight += weight_of(*memory);
    recent_weight -= weight_of(*memory);
  }
  deferred.overdue.splice(deferred.overdue.end(), deferred.recent);
}

/// Device work that has outlasted one wait gets twice as long, so that slow kernels still bound the memory. A held
/// command that has done so probably waits for this thread, as do those behind a host task that allocates.
Patience next_patience() {
  constexpr std::chrono::milliseconds brief(20);
  constexpr unsigned most_doublings = 10;
  return {overdue_weight != 0 || on_host_worker() ? brief : patience_at_limit.held_command,
          patience_at_limit.device * (1 << std::min(timeouts.load(), most_doublings))};
}

} // namespace

void defer_free(std::unique_ptr<DeferredFree> memory) {
  Deferred& deferred = never_destroyed<Deferred>();
  {
    const std::lock_guard lock(deferred.mutex);
    const DeferredFree& added = *deferred.recent.emplace_back(std::move(memory));
    recent_weight += weight_of(added);
    all_deferred_bytes += added.bytes;
  }
  request_polling();
}

bool release_unused_memory() {
  sweep_unless_blocking(/*whole=*/true);
  return all_deferred_bytes != 0;
}

void release_oldest_memory() { sweep_unless_blocking(/*whole=*/false); }

void limit_deferred_memory() {
  release_oldest_memory();
  if (recent_weight > deferred_limit && overdue_weight != 0) sweep(/*whole=*/true);
  for (uint64_t seen = release_count; recent_weight > deferred_limit; seen = release_count) {
    if (await_release(seen, next_patience(), /*whole=*/false)) continue;
    mark_overdue();
    if (oldest_blocker == Blocker::device) ++timeouts;
    return;
  }
}

AllocationRetry::AllocationRetry() : releases_seen_(release_count) {}

bool AllocationRetry::wait_for_memory() {
  const bool has_more = await_release(releases_seen_, patience_before_failing, /*whole=*/true);
  releases_seen_ = release_count;
  return has_more;
}

uint64_t deferred_bytes() { return all_deferred_bytes; }

} // namespace candor::runtime
