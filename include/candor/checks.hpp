// For layers that manage memory of their own under CANDOR_CHECK. Without it, these do nothing.
#pragma once

#include <sycl/handler.hpp>

namespace candor {

bool is_checking() noexcept;

/// A pointer from `set_arg` is to an array of so many bytes. The kernel may use those, whatever memory they are in,
/// and no others.
void bound_argument(sycl::handler& group, int index, std::size_t bytes);

/// The USM allocation at this address is not to be reported if it is never freed.
void allow_leak(const void* address);

} // namespace candor
