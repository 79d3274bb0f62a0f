#include "runtime/usm.hpp"

#include "diagnostic/log.hpp"
#include "runtime/checks/allocations.hpp"
#include "runtime/deferred_free.hpp"
#include "runtime/epochs.hpp"
#include "runtime/libraries.hpp"
#include "runtime/process.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/stream.hpp"
#include "runtime/thread_object.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <shared_mutex>

namespace candor::runtime {
namespace {

using sycl::usm::alloc;

struct Table {
  std::optional<UsmAllocation> find(const void* address) const {
    const auto number = reinterpret_cast<uintptr_t>(address);
    const auto after = live.upper_bound(number);
    if (after == live.begin()) return std::nullopt;
    const UsmAllocation& allocation = std::prev(after)->second;
    return number - allocation.address < allocation.bytes ? std::optional(allocation) : std::nullopt;
  }

  std::shared_mutex mutex;
  std::map<uintptr_t, UsmAllocation> live;
  std::array<FreedUsm, 256> freed; ///< the latest, to explain a second free
  size_t free_count = 0;
  std::shared_ptr<const Diagnostic> latest_failure;
};

std::shared_ptr<const Diagnostic>& last_failure() { return thread_object<std::shared_ptr<const Diagnostic>>(); }

struct UsmKind {
  std::string_view function;
  candor_usm_kind native;
  sycl::aspect aspect;
};

UsmKind kind_of(alloc kind) {
  if (kind == alloc::host) return {"malloc_host", CANDOR_USM_HOST, sycl::aspect::usm_host_allocations};
  if (kind == alloc::device) return {"malloc_device", CANDOR_USM_DEVICE, sycl::aspect::usm_device_allocations};
  return {"malloc_shared", CANDOR_USM_SHARED, sycl::aspect::usm_shared_allocations};
}

Report explain_bad_free(void* address) {
  if (const std::optional<UsmAllocation> holder = find_usm(address))
    return holder->device->about(Report(Code::bad_free, "cannot free {}: it is {} bytes into {}", address,
                                        reinterpret_cast<uintptr_t>(address) - holder->address, describe(*holder))
                                     .fix("free the pointer that the allocation returned"));
  const auto number = reinterpret_cast<uintptr_t>(address);
  if (const std::optional<FreedUsm> freed = find_freed_usm(number); freed && freed->allocation.address == number)
    return freed->allocation.device->about(
        Report(Code::bad_free, "cannot free {}: it was already freed at {}", address, candor::describe(freed->where))
            .note("memory", "{}", describe(freed->allocation))
            .fix("free it once"));
  return Report(Code::bad_free, "cannot free {}: it is not a live USM allocation", address)
      .fix("give memory from new or std::malloc back with delete or std::free");
}

candor_status release_block(const UsmAllocation& allocation) {
  Device& device = *allocation.device;
  const candor_status status =
      device.adapter.usm_free(device.session(), kind_of(allocation.kind).native, allocation.block);
  --device.holders;
  return status;
}

class DeferredUsm : public DeferredFree {
public:
  explicit DeferredUsm(const UsmAllocation& allocation) : DeferredFree(allocation.bytes), allocation_(allocation) {}

  /// Hands the memory to the list of deferred frees. Commands that are submitted from now on do not keep it in use.
  void defer() && {
    end_epoch_ = begin_epoch();
    auto moved = std::make_unique<DeferredUsm>(std::move(*this));
    ++moved->allocation_.device->deferred_frees;
    defer_free(std::move(moved));
  }

  Blocker poll() override {
    if (!ends_) { // a held command is in a stream by the time that it is no longer counted
      if (has_held_command(allocation_.epoch, end_epoch_, freeing_task_.get())) return Blocker::held_command;
      ends_ = Stream::ends_since(allocation_.epoch);
      freeing_task_ = {};
    }
    std::erase_if(*ends_, std::mem_fn(&Stream::Mark::is_passed));
    return ends_->empty() ? Blocker::none : Blocker::device;
  }

  void release() noexcept override {
    allocation_.device->check_release(release_block(allocation_));
    --allocation_.device->deferred_frees;
  }

private:
  UsmAllocation allocation_;
  CommandRef freeing_task_{running_task()}; ///< which is done with the memory, however long it goes on
  uint64_t end_epoch_ = UINT64_MAX;
  std::optional<std::vector<Stream::Mark>> ends_;
};

} // namespace

void* allocate_usm(UsmAllocation wanted, size_t alignment, size_t count, size_t element_size) {
  check_not_forked(wanted.where);
  wanted.where = lasting(wanted.where);
  Device& device = *wanted.device;
  const UsmKind kind = kind_of(wanted.kind);
  const auto fail = [&](Report report) -> void* {
    last_failure() = std::make_shared<const Diagnostic>(device.about(report).at(wanted.where).diagnostic());
    log::at(log::Level::info, "{} returns null: {}", kind.function, last_failure()->text());
    const std::lock_guard lock(never_destroyed<Table>().mutex);
    never_destroyed<Table>().latest_failure = last_failure();
    return nullptr;
  };
  if (wanted.kind == alloc::unknown)
    return fail(Report(Code::invalid_argument, "usm::alloc::unknown is not a kind of memory"));
  if (!device.has(kind.aspect))
    raise(device.about(Report(Code::not_supported, "{} needs the aspect {}", kind.function, name_of(kind.aspect)))
              .at(wanted.where));
  if (!std::has_single_bit(alignment))
    return fail(Report(Code::invalid_argument, "the alignment {} is not a power of two", alignment));
  if (__builtin_mul_overflow(count, element_size, &wanted.bytes))
    return fail(
        Report(Code::out_of_memory, "the size of {} elements of {} bytes does not fit in size_t", count, element_size)
            .fix("look for a negative number that became a size"));
  if (wanted.bytes == 0) return nullptr;

  candor_session session = called_at(wanted.where, [&] { return device.session(); });
  // Managed memory may be oversubscribed, but a driver that is asked for far too much of it can hang.
  const bool too_large = wanted.kind == alloc::shared && wanted.bytes > device.info.max_allocation_bytes;
  const size_t margin = checking() ? WatchedAllocation::margin_for(wanted) : 0;
  alignment = std::max(alignment, margin);
  const size_t slack = margin + (alignment > CANDOR_ALLOCATION_ALIGNMENT ? alignment : 0);
  if (too_large || wanted.bytes > SIZE_MAX - slack)
    return fail(device.allocation_failure(nullptr, wanted.bytes, kind.function));
  const auto ask = [&] {
    return device.adapter.usm_allocate(session, kind.native, wanted.bytes + slack, &wanted.block);
  };
  limit_deferred_memory();
  wanted.epoch = called_at(wanted.where, begin_epoch);
  for (AllocationRetry retry; const candor_status status = ask();) {
    Report failure = device.allocation_failure(status, wanted.bytes, kind.function);
    if (failure.diagnostic().errc != sycl::errc::memory_allocation) raise(failure.at(wanted.where));
    if (checking() && end_quarantine()) continue;
    if (wanted.bytes > device.info.max_allocation_bytes || !retry.wait_for_memory()) return fail(failure);
  }

  ++device.holders;
  wanted.address = (reinterpret_cast<uintptr_t>(wanted.block) + alignment - 1) & ~(alignment - 1);
  try {
    if (checking()) wanted.watched = std::make_shared<WatchedAllocation>(wanted);
    const std::lock_guard lock(never_destroyed<Table>().mutex);
    never_destroyed<Table>().live[wanted.address] = wanted;
  } catch (...) {
    wanted.watched.reset();
    device.check_release(release_block(wanted));
    rethrow_at(wanted.where);
  }
  return reinterpret_cast<void*>(wanted.address);
}

void free_usm(void* address, source_location where) {
  if (!address || is_forked()) return;
  where = lasting(where);
  if (checking()) check_free(address, where);
  Table& table = never_destroyed<Table>();
  std::unique_lock lock(table.mutex);
  const auto entry = table.live.extract(reinterpret_cast<uintptr_t>(address));
  if (entry) table.freed[table.free_count++ % table.freed.size()] = {entry.mapped(), where};
  lock.unlock();
  if (!entry) raise(explain_bad_free(address).at(where));

  called_at(where,
            [&] { checking() ? quarantine(entry.mapped(), where) : release_when_unused(entry.mapped(), where); });
}

void release_when_unused(const UsmAllocation& allocation, source_location where) {
  if (DeferredUsm memory(allocation); memory.poll() != DeferredFree::Blocker::none) return std::move(memory).defer();
  if (const candor_status status = release_block(allocation)) raise(allocation.device->report(*status).at(where));
}

std::optional<UsmAllocation> find_usm(const void* address) {
  const std::shared_lock lock(never_destroyed<Table>().mutex);
  return never_destroyed<Table>().find(address);
}

std::optional<UsmAllocation> try_find_usm(const void* address) {
  const std::shared_lock lock(never_destroyed<Table>().mutex, std::try_to_lock);
  return lock ? never_destroyed<Table>().find(address) : std::nullopt;
}

std::optional<FreedUsm> find_freed_usm(uintptr_t address) {
  Table& table = never_destroyed<Table>();
  const std::shared_lock lock(table.mutex);
  for (size_t age = 1; age <= std::min(table.free_count, table.freed.size()); ++age) {
    const FreedUsm& freed = table.freed[(table.free_count - age) % table.freed.size()];
    if (address - freed.allocation.address < freed.allocation.bytes) return freed;
  }
  return std::nullopt;
}

std::vector<UsmAllocation> live_usm() {
  Table& table = never_destroyed<Table>();
  const std::shared_lock lock(table.mutex);
  std::vector<UsmAllocation> all;
  all.reserve(table.live.size());
  for (const auto& [address, allocation] : table.live) all.push_back(allocation);
  return all;
}

std::shared_ptr<const Diagnostic> latest_allocation_failure() {
  const std::shared_lock lock(never_destroyed<Table>().mutex);
  return never_destroyed<Table>().latest_failure;
}

std::string describe(const UsmAllocation& allocation) {
  return format("the {} from {} at {}", describe_bytes(allocation.bytes), kind_of(allocation.kind).function,
                candor::describe(allocation.where));
}

} // namespace candor::runtime

std::shared_ptr<const candor::Diagnostic> candor::last_allocation_failure() { return runtime::last_failure(); }
