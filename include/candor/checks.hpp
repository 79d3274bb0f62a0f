// These functions let a library that manages its own memory cooperate with checked mode (CANDOR_CHECK). They do nothing
// when checked mode is off.
#pragma once

#include <sycl/handler.hpp>

namespace candor {

bool is_checking() noexcept;

/// Declares that the pointer passed to `set_arg` at `index` points to an array of `bytes` bytes. The kernel may access
/// that array, whatever kind of memory holds it, and nothing else through that pointer.
void bound_argument(sycl::handler& group, int index, std::size_t bytes);

/// Keeps the USM allocation at this address out of the report of leaks.
void allow_leak(const void* address);

} // namespace candor
