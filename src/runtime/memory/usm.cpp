#include "runtime/memory/usm.hpp"

#include "support/thread_object.hpp"

#include <algorithm>
#include <array>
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
  std::array<FreedUsm, 256> freed; ///< The latest frees are kept to explain a double free.
  size_t free_count = 0;
  uint64_t version = 0;
  std::shared_ptr<const Diagnostic> latest_failure;
};

std::shared_ptr<const Diagnostic>& last_failure() { return thread_object<std::shared_ptr<const Diagnostic>>(); }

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

} // namespace

UsmKind kind_of(alloc kind) {
  if (kind == alloc::host) return {"malloc_host", CANDOR_USM_HOST, sycl::aspect::usm_host_allocations};
  if (kind == alloc::device) return {"malloc_device", CANDOR_USM_DEVICE, sycl::aspect::usm_device_allocations};
  return {"malloc_shared", CANDOR_USM_SHARED, sycl::aspect::usm_shared_allocations};
}

void register_usm(const UsmAllocation& allocation) {
  const std::lock_guard lock(never_destroyed<Table>().mutex);
  never_destroyed<Table>().live[allocation.address] = allocation;
  ++never_destroyed<Table>().version;
}

UsmEntry unregister_usm(void* address, source_location where) {
  Table& table = never_destroyed<Table>();
  std::unique_lock lock(table.mutex);
  auto entry = table.live.extract(reinterpret_cast<uintptr_t>(address));
  if (entry) table.freed[table.free_count++ % table.freed.size()] = {entry.mapped(), where};
  ++table.version;
  lock.unlock();
  if (!entry) raise(explain_bad_free(address).at(where));
  return entry;
}

void restore_usm(UsmEntry entry) noexcept {
  const std::lock_guard lock(never_destroyed<Table>().mutex);
  never_destroyed<Table>().live.insert(std::move(entry));
  ++never_destroyed<Table>().version;
}

candor_status release_block(const UsmAllocation& allocation) {
  Device& device = *allocation.device;
  const candor_status status =
      device.adapter.usm_free(device.session(), kind_of(allocation.kind).native, allocation.block);
  --device.holders;
  return status;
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

uint64_t usm_version() {
  const std::shared_lock lock(never_destroyed<Table>().mutex);
  return never_destroyed<Table>().version;
}

std::vector<UsmAllocation> live_usm() {
  Table& table = never_destroyed<Table>();
  const std::shared_lock lock(table.mutex);
  std::vector<UsmAllocation> all;
  all.reserve(table.live.size());
  for (const auto& [address, allocation] : table.live) all.push_back(allocation);
  return all;
}

void remember_allocation_failure(const Diagnostic& failure) {
  last_failure() = std::make_shared<const Diagnostic>(failure);
  const std::lock_guard lock(never_destroyed<Table>().mutex);
  never_destroyed<Table>().latest_failure = last_failure();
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
