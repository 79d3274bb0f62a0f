#include "runtime/tools/checks/allocations.hpp"

#include "diagnostic/log.hpp"
#include "runtime/base/check_mode.hpp"
#include "runtime/base/extents.hpp"
#include "runtime/base/process.hpp"
#include "runtime/scheduling/usm_lifetime.hpp"
#include "runtime/tools/checks/continuing.hpp"

#include <candor/checks.hpp>

#include <algorithm>
#include <map>
#include <sys/mman.h>

extern "C" [[gnu::weak]] void __lsan_do_leak_check();

namespace candor::runtime {
namespace {

constexpr size_t guard_page_bytes = 4096;
constexpr size_t kept_users = 16;

/// Each guarded allocation splits a memory mapping, and Linux allows a process some 65,000 mappings.
constexpr size_t max_guarded = 10000;
std::atomic<size_t> guarded_count = 0;

struct Quarantine {
  static constexpr size_t max_count = 256;
  static constexpr size_t max_bytes = 256 << 20;

  std::deque<UsmAllocation> blocks;
  size_t bytes = 0;
};

/// LeakSanitizer reads all of the heap, and would crash on a guarded part. So would a kernel that is not checked.
bool needs_guard(const UsmAllocation& allocation) {
  return !__lsan_do_leak_check && checks_whole_run() && allocation.kind == sycl::usm::alloc::device &&
         allocation.device->is_builtin_cpu();
}

/// Releases the oldest blocks until the quarantine is within the limits. Returns whether it has released any.
bool shrink_quarantine(size_t count, size_t bytes, source_location where) {
  auto& held = never_destroyed<Quarantine>();
  for (bool released = false;; released = true) {
    std::unique_lock lock(checks_mutex);
    if (held.blocks.size() <= count && held.bytes <= bytes) return released;
    const UsmAllocation oldest = std::move(held.blocks.front());
    held.blocks.pop_front();
    held.bytes -= oldest.bytes;
    oldest.watched->retire();
    lock.unlock();
    release_when_unused(oldest, where);
  }
}

/// This runs after the program's own static objects and exit handlers.
[[gnu::destructor]] void report_leaks() {
  constexpr size_t shown_places = 10;
  if (!checks_whole_run() || is_forked()) return;
  std::map<std::string, std::pair<size_t, uint64_t>> by_place;
  size_t count = 0;
  uint64_t bytes = 0;
  for (const UsmAllocation& allocation : live_usm()) {
    if (allocation.watched->may_leak) continue;
    auto& [own_count, own_bytes] = by_place[allocation.watched->place];
    ++own_count;
    own_bytes += allocation.bytes;
    ++count;
    bytes += allocation.bytes;
  }
  if (count == 0) return;
  Report report(Code::usm_leak, "{} USM allocation{} never freed: {}", count, count == 1 ? " is" : "s are",
                describe_bytes(bytes));
  for (const auto& [place, sum] : by_place)
    if (report.diagnostic().notes.size() < shown_places)
      report.note("memory", "{} from {}: {}", sum.first, place, describe_bytes(sum.second));
  log::unthrowable(report.fix("call sycl::free, or use a container with sycl::usm_allocator").diagnostic().text());
}

} // namespace

size_t WatchedAllocation::margin_for(const UsmAllocation& allocation) {
  return needs_guard(allocation) ? guard_page_bytes : CANDOR_ALLOCATION_ALIGNMENT;
}

WatchedAllocation::WatchedAllocation(const UsmAllocation& allocation)
    : place(candor::describe(allocation.where)), address_(allocation.address) {
  if (!needs_guard(allocation) || guarded_count >= max_guarded) return;
  ++guarded_count;
  guarded_bytes_ = divide_up(allocation.bytes, guard_page_bytes) * guard_page_bytes;
  protect(PROT_NONE);
}

/// A failure is ignored. Failing to close only loses a check, and opening needs no new mapping, so it does not fail.
void WatchedAllocation::protect(int access) const {
  if (guarded_bytes_ != 0) mprotect(reinterpret_cast<void*>(address_), guarded_bytes_, access);
}

void WatchedAllocation::open() {
  if (open_count_++ == 0) protect(PROT_READ | PROT_WRITE);
}

void WatchedAllocation::close() {
  if (--open_count_ == 0) protect(PROT_NONE);
}

void WatchedAllocation::retire() {
  is_quarantined = false;
  protect(PROT_READ | PROT_WRITE);
  if (std::exchange(guarded_bytes_, 0) != 0) --guarded_count;
}

void WatchedAllocation::add_user(const std::shared_ptr<const CommandSummary>& command) {
  if (users_.size() == kept_users) users_.pop_front();
  users_.push_back(command);
}

std::shared_ptr<const CommandSummary> WatchedAllocation::unfinished_user() const {
  for (const std::weak_ptr<const CommandSummary>& each : users_)
    if (std::shared_ptr<const CommandSummary> user = each.lock(); user && !user->is_known_finished) return user;
  return nullptr;
}

void check_free(const void* address, source_location where) {
  const std::optional<UsmAllocation> allocation = find_usm(address);
  if (!allocation || !allocation->watched || allocation->address != reinterpret_cast<uintptr_t>(address)) return;
  const std::lock_guard lock(checks_mutex);
  const std::shared_ptr<const CommandSummary> user = allocation->watched->unfinished_user();
  if (!user) return;
  Report report(Code::free_in_use, "cannot free memory that {} may still use", user->title());
  allocation->device->about(report)
      .at(where)
      .note("memory", "{}", describe(*allocation))
      .note("user", "{}, submitted at {}, which nobody has waited for", user->title(), candor::describe(user->where))
      .fix("wait for it first, as the standard requires");
  if (!print_if_continuing(report)) raise(report);
}

void quarantine(const UsmAllocation& allocation, source_location where) {
  {
    const std::lock_guard lock(checks_mutex);
    allocation.watched->is_quarantined = true;
    never_destroyed<Quarantine>().blocks.push_back(allocation);
    never_destroyed<Quarantine>().bytes += allocation.bytes;
  }
  shrink_quarantine(Quarantine::max_count, Quarantine::max_bytes, where);
}

bool end_quarantine() { return shrink_quarantine(0, 0, {}); }

} // namespace candor::runtime

bool candor::is_checking() noexcept { return runtime::checking(); }

void candor::set_checking(bool on) noexcept {
  runtime::switch_checks(on);
  if (on) runtime::commands_are_followed = true;
}

void candor::allow_leak(const void* address) {
  if (const std::optional<runtime::UsmAllocation> allocation = runtime::find_usm(address);
      allocation && allocation->watched)
    allocation->watched->may_leak = true;
}
