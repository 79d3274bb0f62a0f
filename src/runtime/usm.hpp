// Unified shared memory: the table of live allocations.
#pragma once

#include "runtime/context.hpp"

#include <sycl/usm.hpp>

#include <optional>

namespace candor::runtime {

class WatchedAllocation;

struct UsmAllocation {
  uintptr_t address = 0;
  size_t bytes = 0;
  sycl::usm::alloc kind = sycl::usm::alloc::unknown;
  Device* device = nullptr;
  const Context* context = nullptr; ///< only to compare with
  void* block = nullptr;            ///< what the adapter returned
  source_location where;
  std::shared_ptr<WatchedAllocation> watched; ///< in checked mode
  uint64_t epoch = 0;                         ///< that it has begun: see epochs.hpp
};

struct FreedUsm {
  UsmAllocation allocation;
  source_location where;
};

/// Returns null if there is no such memory, and keeps the reason for `candor::last_allocation_failure`.
void* allocate_usm(UsmAllocation wanted, size_t alignment, size_t count, size_t element_size);

void free_usm(void* address, source_location where);

/// The allocation that holds an address.
std::optional<UsmAllocation> find_usm(const void* address);

/// The same as `find_usm` for a signal handler. It finds nothing if another call is changing the table.
std::optional<UsmAllocation> try_find_usm(const void* address);

/// The latest of the recently freed ones that held an address. It may be anyone's by now.
std::optional<FreedUsm> find_freed_usm(uintptr_t address);

/// By address.
std::vector<UsmAllocation> live_usm();

/// Gives the adapter's block back: at once, or else when the commands that could touch it have finished. Those are the
/// ones that were submitted between the allocation and this call.
void release_when_unused(const UsmAllocation& allocation, source_location where);

/// Of any thread, since a kernel does not run on the one that has allocated.
std::shared_ptr<const Diagnostic> latest_allocation_failure();

/// "the 4096 bytes (4 KiB) from malloc_device at main.cpp:12"
std::string describe(const UsmAllocation& allocation);

} // namespace candor::runtime
