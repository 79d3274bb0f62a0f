#include "runtime/scheduling/usm_lifetime.hpp"

#include "diagnostic/log.hpp"
#include "runtime/base/shutdown.hpp"
#include "runtime/memory/allocation_failure.hpp"
#include "runtime/memory/deferred_free.hpp"
#include "runtime/scheduling/graph.hpp"
#include "runtime/streams/running_task.hpp"

#include <algorithm>
#include <bit>

extern "C" [[gnu::weak]] void __asan_init(); // NOLINT(bugprone-reserved-identifier)

namespace candor::runtime {
namespace {

class DeferredUsm : public DeferredFree {
public:
  explicit DeferredUsm(const UsmAllocation& allocation) : DeferredFree(allocation.bytes), allocation_(allocation) {}

  /// Hands the memory to the list of deferred frees. Commands that are submitted from now on do not keep it in use.
  void defer() && {
    end_epoch_ = begin_epoch();
    Device& device = *allocation_.device;
    ++device.deferred_frees;
    try {
      defer_free(std::make_unique<DeferredUsm>(std::move(*this)));
    } catch (...) {
      --device.deferred_frees;
      throw;
    }
  }

  Blocker poll() override {
    // A held command is in a stream by the time that it is no longer counted, so the counts are asked first.
    if (!ends_) {
      if (has_held_command(allocation_.epoch, end_epoch_, freeing_task_.get())) return Blocker::held_command;
      ends_ = Stream::ends_since(allocation_.epoch);
      freeing_task_ = {};
    }
    std::erase_if(*ends_, std::mem_fn(&Stream::Mark::is_passed));
    return ends_->empty() ? Blocker::none : Blocker::device;
  }

  bool release_may_block() const override { return Stream::is_any_driver_busy(); }

  void release() noexcept override {
    allocation_.device->check_release(release_block(allocation_));
    --allocation_.device->deferred_frees;
  }

private:
  UsmAllocation allocation_;
  NodeRef freeing_task_{RunningTask::current()}; ///< A host task that frees memory is done with it.
  uint64_t end_epoch_ = UINT64_MAX;
  std::optional<std::vector<Stream::Mark>> ends_;
};

/// Returns how many unused bytes surround an allocation, before and after it. On a CPU, a kernel that runs a little
/// past either end would otherwise damage the heap. AddressSanitizer keeps its own margins, and watches them.
std::pair<size_t, size_t> padding_for(const UsmAllocation& wanted) {
  if (wanted.device->info.type != CANDOR_DEVICE_CPU || __asan_init) return {};
  const size_t after = std::clamp<size_t>(wanted.bytes, 1024, 8192);
  if (wanted.bytes > wanted.device->info.max_allocation_bytes - after - CANDOR_ALLOCATION_ALIGNMENT) return {};
  return {CANDOR_ALLOCATION_ALIGNMENT, after};
}

/// Records why an allocation returns null, and returns null.
void* fail_allocation(const UsmAllocation& wanted, Report report) {
  const Diagnostic& failure = wanted.device->about(report).at(wanted.where).diagnostic();
  remember_allocation_failure(failure);
  log::at(log::Level::info, "{} returns null: {}", kind_of(wanted.kind).function, failure.text());
  return nullptr;
}

/// Sets `wanted.block`, waiting for freed memory if there is no other. Returns the failure if there is still none.
std::optional<Report> allocate_block(UsmAllocation& wanted, candor_session session, size_t bytes) {
  const Device& device = *wanted.device;
  const UsmKind kind = kind_of(wanted.kind);
  AllocationRetry retry;
  while (const candor_status status = device.adapter.usm_allocate(session, kind.native, bytes, &wanted.block)) {
    Report failure = allocation_failure(device, status, wanted.bytes, kind.function);
    if (failure.diagnostic().errc != sycl::errc::memory_allocation) raise(failure.at(wanted.where));
    if (observer().release_kept_memory()) continue;
    if (wanted.bytes > device.info.max_allocation_bytes || !retry.wait_for_memory()) return failure;
  }
  return std::nullopt;
}

/// Returns false if no command may use the memory any more. If this throws, the caller still owns the memory.
bool defer_if_in_use(const UsmAllocation& allocation) {
  DeferredUsm memory(allocation);
  if (memory.poll() == DeferredFree::Blocker::none) return false;
  std::move(memory).defer();
  return true;
}

void release_now(const UsmAllocation& allocation, source_location where) {
  if (const candor_status status = release_block(allocation)) raise(allocation.device->report(*status).at(where));
}

void unregister_and_release(void* address, source_location where) {
  UsmEntry entry = unregister_usm(address, where);
  called_at(where, [&] {
    if (observer().freed(entry.mapped(), where)) return;
    try {
      if (defer_if_in_use(entry.mapped())) return;
    } catch (...) {
      // Deferring needs host memory. Without it, the allocation stays live, and the program can free it again.
      restore_usm(std::move(entry));
      throw;
    }
    release_now(entry.mapped(), where);
  });
}

} // namespace

void* allocate_usm(UsmAllocation wanted, size_t alignment, size_t count, size_t element_size) {
  check_not_forked(*wanted.device, wanted.where);
  wanted.where = intern(wanted.where);
  Device& device = *wanted.device;
  const UsmKind kind = kind_of(wanted.kind);
  if (wanted.kind == sycl::usm::alloc::unknown)
    return fail_allocation(wanted, Report(Code::invalid_argument, "usm::alloc::unknown is not a kind of memory")
                                       .fix("pass usm::alloc::device, host or shared"));
  if (!device.has(kind.aspect))
    raise(device
              .about(Report(Code::not_supported, "{} needs the aspect {}", kind.function, name_of(kind.aspect))
                         .fix("ask the device for that aspect first, or use a buffer"))
              .at(wanted.where));
  if (!std::has_single_bit(alignment))
    return fail_allocation(wanted, Report(Code::invalid_argument, "the alignment {} is not a power of two", alignment)
                                       .fix("pass {}", std::bit_ceil(std::min(alignment, SIZE_MAX / 2))));
  if (__builtin_mul_overflow(count, element_size, &wanted.bytes))
    return fail_allocation(
        wanted,
        Report(Code::out_of_memory, "the size of {} elements of {} bytes does not fit in size_t", count, element_size)
            .fix("look for a negative number that became a size"));
  if (wanted.bytes == 0) return nullptr;

  candor_session session = called_at(wanted.where, [&] { return device.session(); });
  // Managed memory may be oversubscribed, but a driver that is asked for far too much of it can hang.
  const bool too_large = wanted.kind == sycl::usm::alloc::shared && wanted.bytes > device.info.max_allocation_bytes;
  const size_t margin = observer().margin_for(wanted);
  alignment = std::max(alignment, margin);
  const auto [before, after] = padding_for(wanted);
  const size_t slack = before + std::max(margin, after) + (alignment > CANDOR_ALLOCATION_ALIGNMENT ? alignment : 0);
  if (too_large || wanted.bytes > SIZE_MAX - slack)
    return fail_allocation(wanted, allocation_failure(device, nullptr, wanted.bytes, kind.function));
  limit_deferred_memory();
  wanted.epoch = called_at(wanted.where, begin_epoch);
  if (const std::optional<Report> failure = allocate_block(wanted, session, wanted.bytes + slack))
    return fail_allocation(wanted, *failure);

  ++device.holders;
  wanted.address = (reinterpret_cast<uintptr_t>(wanted.block) + before + alignment - 1) & ~(alignment - 1);
  try {
    observer().allocated(wanted);
    register_usm(wanted);
  } catch (...) {
    wanted.watched.reset();
    device.check_release(release_block(wanted));
    rethrow_at(wanted.where);
  }
  return reinterpret_cast<void*>(wanted.address);
}

void free_usm(void* address, source_location where) {
  if (!address) return;
  if (is_forked()) {
    const std::optional<UsmAllocation> allocation = cpu_has_survived_fork ? find_usm(address) : std::nullopt;
    if (!allocation || allocation->device->is_lost_by_fork()) return;
  }
  where = intern(where);
  observer().freeing(address, where);
  unregister_and_release(address, where);
}

void FreeOwnUsm::operator()(void* address) const noexcept {
  try {
    if (!is_forked()) unregister_and_release(address, where);
  } catch (...) {
    print_unthrowable("", current_failure([](Report&) {}));
  }
}

OwnUsm allocate_own_usm(const UsmAllocation& wanted, size_t alignment, size_t bytes) {
  const FreeOwnUsm free{intern(wanted.where)};
  OwnUsm memory(allocate_usm(wanted, alignment, bytes, 1), free);
  if (!memory) throw sycl::exception(*last_allocation_failure());
  return memory;
}

void release_when_unused(const UsmAllocation& allocation, source_location where) {
  if (!defer_if_in_use(allocation)) release_now(allocation, where);
}

} // namespace candor::runtime
