// These functions control checked mode (CANDOR_CHECK), and let a library that manages its own memory cooperate with it.
#pragma once

#include <sycl/handler.hpp>

namespace candor {

bool is_checking() noexcept;

/// Turns checked mode on or off for the commands that are submitted from now on. If CANDOR_CHECK has turned it on, it
/// stays on. Only then are leaks and the host's accesses to device memory found.
void set_checking(bool on) noexcept;

/// Declares that the pointer passed to `set_arg` at `index` points to an array of `bytes` bytes. The kernel may access
/// that array, whatever kind of memory holds it, and nothing else through that pointer. Even outside checked mode, the
/// launch throws if it is certain to leave the array.
void bound_argument(sycl::handler& group, int index, std::size_t bytes);

/// Keeps the USM allocation at this address out of the report of leaks.
void allow_leak(const void* address);

} // namespace candor
