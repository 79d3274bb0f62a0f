// Allocates and frees USM. Freed memory goes back to its driver only when no command can use it any more.
#pragma once

#include "runtime/memory/usm.hpp"

namespace candor::runtime {

/// Allocates memory of the kind, on the device and in the context that `wanted` gives. Returns null for no bytes, and
/// for a failure that the standard reports that way; `candor::last_allocation_failure` then has the reason.
void* allocate_usm(UsmAllocation wanted, size_t alignment, size_t count, size_t element_size);

/// Frees an allocation without waiting for the commands in flight. Throws unless `address` starts a live allocation.
void free_usm(void* address, source_location where);

/// Frees the runtime's own memory, which commands may still be using. It prints a failure.
struct FreeOwnUsm {
  void operator()(void* address) const noexcept;

  source_location where;
};
using OwnUsm = std::unique_ptr<void, FreeOwnUsm>;

/// Allocates memory for the runtime's own use. Throws where `allocate_usm` would return null.
OwnUsm allocate_own_usm(const UsmAllocation& wanted, size_t alignment, size_t bytes);

/// Releases an allocation that has left the table: now, or once the commands of its lifetime have finished.
void release_when_unused(const UsmAllocation& allocation, source_location where);

} // namespace candor::runtime
