// Unified shared memory: blocks from the adapters, and the table of live allocations. When a block may be released
// depends on the commands in flight, which scheduling/usm_lifetime.hpp decides.
#pragma once

#include "runtime/devices/context.hpp"

#include <sycl/usm.hpp>

#include <map>
#include <optional>

namespace candor::runtime {

class WatchedAllocation;

struct UsmAllocation {
  uintptr_t address = 0;
  size_t bytes = 0;
  sycl::usm::alloc kind = sycl::usm::alloc::unknown;
  Device* device = nullptr;
  const Context* context = nullptr; ///< The context may be gone, so this is only compared.
  void* block = nullptr;            ///< The adapter returned this, before any alignment.
  source_location where;
  std::shared_ptr<WatchedAllocation> watched; ///< This is checked mode's record.
  uint64_t epoch = 0;                         ///< The allocation began this epoch (see epochs.hpp).
};

struct FreedUsm {
  UsmAllocation allocation;
  source_location where;
};

/// The names that one kind of USM has for the user, for the adapter and among the aspects.
struct UsmKind {
  std::string_view function;
  candor_usm_kind native;
  sycl::aspect aspect;
};

UsmKind kind_of(sycl::usm::alloc kind);

/// Adds an allocation to the table.
void register_usm(const UsmAllocation& allocation);

using UsmEntry = std::map<uintptr_t, UsmAllocation>::node_type;

/// Takes the allocation that starts at `address` out of the table. If there is none, this throws and says why.
UsmEntry unregister_usm(void* address, source_location where);

/// Undoes `unregister_usm`, without allocating.
void restore_usm(UsmEntry entry) noexcept;

/// Returns the allocation's block to the adapter at once.
candor_status release_block(const UsmAllocation& allocation);

/// Returns the live allocation that holds an address.
std::optional<UsmAllocation> find_usm(const void* address);

/// Does the same as `find_usm`, but never blocks, so a signal handler can call it. It finds nothing while another call
/// changes the table.
std::optional<UsmAllocation> try_find_usm(const void* address);

/// Returns the latest of the recently freed allocations that held an address. The address may have been reused since.
std::optional<FreedUsm> find_freed_usm(uintptr_t address);

/// Returns a number that changes whenever an allocation enters or leaves the table.
uint64_t usm_version();

/// Returns all live allocations, ordered by address.
std::vector<UsmAllocation> live_usm();

/// Keeps the reason why an allocation returns null, for `candor::last_allocation_failure` and the next function.
void remember_allocation_failure(const Diagnostic& failure);

/// Returns the latest failure on any thread, because a kernel does not run on the thread that allocated its memory.
std::shared_ptr<const Diagnostic> latest_allocation_failure();

/// Returns a phrase such as "the 4096 bytes (4 KiB) from malloc_device at main.cpp:12".
std::string describe(const UsmAllocation& allocation);

} // namespace candor::runtime
