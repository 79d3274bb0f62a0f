// sycl_ext_oneapi_user_defined_reductions. Candor's group algorithms take any type and any operation, so these
// functions forward to them and leave the user's memory alone.
#pragma once

#include <sycl/group_algorithms.hpp>
#include <sycl/span.hpp>

namespace sycl::ext::oneapi::experimental {

template <class Group, std::size_t Extent> class group_with_scratchpad {
public:
  group_with_scratchpad(Group group, span<std::byte, Extent> memory) : group_(group), memory_(memory) {}

  Group get_group() const { return group_; }
  span<std::byte, Extent> get_memory() const { return memory_; }

private:
  Group group_;
  span<std::byte, Extent> memory_;
};

/// After the helper come the same arguments as after the group of `sycl::reduce_over_group`.
template <class Group, std::size_t Extent, class... Arguments>
auto reduce_over_group(group_with_scratchpad<Group, Extent> helper, Arguments... arguments) {
  return sycl::reduce_over_group(helper.get_group(), arguments...);
}

/// After the helper come the same arguments as after the group of `sycl::joint_reduce`.
template <class Group, std::size_t Extent, class... Arguments>
auto joint_reduce(group_with_scratchpad<Group, Extent> helper, Arguments... arguments) {
  return sycl::joint_reduce(helper.get_group(), arguments...);
}

} // namespace sycl::ext::oneapi::experimental
