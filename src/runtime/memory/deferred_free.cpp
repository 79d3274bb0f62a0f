#include "runtime/memory/deferred_free.hpp"

#include "runtime/base/cleanup.hpp"
#include "runtime/base/failure.hpp"
#include "runtime/base/host_pool.hpp"
#include "runtime/base/poller.hpp"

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
constexpr uint64_t deferred_limit = 128 << 20;
constexpr uint64_t entry_overhead = 4096;

/// How long an allocation waits for the next release. That depends on what keeps the oldest block in use.
struct Timeouts {
  std::chrono::milliseconds held_command;
  std::chrono::milliseconds device;
};

constexpr Timeouts timeouts_at_limit{std::chrono::seconds(1), std::chrono::seconds(5)};
constexpr Timeouts timeouts_before_failing{std::chrono::seconds(5), std::chrono::seconds(60)};

struct Deferred {
  std::mutex mutex;
  DeferredList recent;  ///< The oldest block comes first.
  DeferredList overdue; ///< An allocation has given up waiting for these.
};

// A sweep takes its entries out of the lists, so that drivers are called without the lock. These counters include those
// entries.
std::atomic<bool> is_sweeping = false;
std::atomic<uint64_t> recent_weight = 0;
std::atomic<uint64_t> overdue_weight = 0;
std::atomic<uint64_t> all_deferred_bytes = 0;
std::atomic<uint64_t> release_count = 0;
std::atomic<Blocker> oldest_blocker = Blocker::device;
std::atomic<unsigned> timeouts = 0; ///< This counts the timeouts since `overdue` was last empty.

uint64_t weight_of(const DeferredFree& memory) { return memory.bytes + entry_overhead; }

/// Says how far a sweep goes: up to the first block that is still in use, or through all blocks.
enum class Extent { oldest, all };

enum class Blocking { forbidden, allowed };

// If the host runs out of memory in these two, the block stays deferred, and the poller tries again.
Blocker blocker_of(DeferredFree& memory) try { return memory.poll(); } catch (const std::bad_alloc&) {
  return Blocker::device;
}

bool may_block(const DeferredFree& memory) try { return memory.release_may_block(); } catch (const std::bad_alloc&) {
  return true;
}

void release_unused(DeferredList& list, std::atomic<uint64_t>& weight, Extent extent) {
  for (auto entry = list.begin(); entry != list.end();) {
    if (const Blocker blocker = blocker_of(**entry); blocker != Blocker::none) {
      if (entry == list.begin()) oldest_blocker = blocker;
      if (extent == Extent::oldest) return;
      ++entry;
      continue;
    }
    (*entry)->release();
    ++release_count;
    all_deferred_bytes -= (*entry)->bytes;
    weight -= weight_of(**entry);
    entry = list.erase(entry);
  }
}

void sweep_list(DeferredList& list, std::atomic<uint64_t>& weight, Extent extent, Blocking blocking) {
  DeferredList taken;
  std::unique_lock lock(never_destroyed<Deferred>().mutex);
  taken.swap(list);
  lock.unlock();
  if (!taken.empty() && (blocking == Blocking::allowed || !may_block(*taken.front())))
    release_unused(taken, weight, extent);
  lock.lock();
  list.splice(list.begin(), taken);
}

/// Releases the blocks that are no longer in use. It does nothing while another thread sweeps.
void sweep(Extent extent, Blocking blocking) {
  if (all_deferred_bytes == 0) return;
  const LockedSection section;
  if (is_sweeping.exchange(true)) return;
  tsan::acquire(&is_sweeping);
  Deferred& deferred = never_destroyed<Deferred>();
  if (extent == Extent::all) sweep_list(deferred.overdue, overdue_weight, extent, blocking);
  sweep_list(deferred.recent, recent_weight, extent, blocking);
  if (overdue_weight == 0) timeouts = 0;
  tsan::release(&is_sweeping);
  is_sweeping = false;
}

/// Sweeps until `release_count` differs from `seen`. Returns false if that does not happen in time.
bool await_release(uint64_t seen, Timeouts limit, Extent extent) {
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    sweep(extent, Blocking::allowed);
    const bool is_empty = all_deferred_bytes == 0;
    if (release_count != seen) return true;
    const auto waited = std::chrono::steady_clock::now() - start;
    if (is_empty || waited >= (oldest_blocker == Blocker::held_command ? limit.held_command : limit.device))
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

/// After each timeout, device work gets twice as long, so that the memory stays bounded even with slow kernels. A held
/// command that has caused a timeout is probably waiting for this thread, so it gets only a short time. So do the
/// commands behind a host task that allocates.
Timeouts next_timeouts() {
  constexpr std::chrono::milliseconds brief(20);
  constexpr unsigned most_doublings = 10;
  return {overdue_weight != 0 || on_host_worker() ? brief : timeouts_at_limit.held_command,
          timeouts_at_limit.device * (1 << std::min(timeouts.load(), most_doublings))};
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
  request_polling(Polled::memory, release_unused_memory);
}

bool release_unused_memory() {
  sweep(Extent::all, Blocking::forbidden);
  return all_deferred_bytes != 0;
}

void release_oldest_memory() { sweep(Extent::oldest, Blocking::forbidden); }

void limit_deferred_memory() {
  release_oldest_memory();
  if (recent_weight > deferred_limit && overdue_weight != 0) sweep(Extent::all, Blocking::allowed);
  for (uint64_t seen = release_count; recent_weight > deferred_limit; seen = release_count) {
    if (await_release(seen, next_timeouts(), Extent::oldest)) continue;
    mark_overdue();
    if (oldest_blocker == Blocker::device) ++timeouts;
    return;
  }
}

AllocationRetry::AllocationRetry() : releases_seen_(release_count) {}

bool AllocationRetry::wait_for_memory() {
  const bool has_more = await_release(releases_seen_, timeouts_before_failing, Extent::all);
  releases_seen_ = release_count;
  return has_more;
}

uint64_t deferred_bytes() { return all_deferred_bytes; }

} // namespace candor::runtime
