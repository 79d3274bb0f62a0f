// The device descriptors of sycl_ext_oneapi_num_compute_units and sycl_ext_oneapi_max_work_group_query.
#pragma once

#include <sycl/device.hpp>

#include <climits>

namespace sycl::ext::oneapi::info::device {

struct num_compute_units {
  using return_type = std::size_t;
  static return_type query(const sycl::device& object) {
    return object.get_info<sycl::info::device::max_compute_units>();
  }
};

} // namespace sycl::ext::oneapi::info::device

namespace sycl::ext::oneapi::experimental::info::device {

// As in DPC++, these two never exceed INT_MAX, so programs keep their results in an int.

/// Tells how many work-groups a launch may have in each dimension.
template <int Dimensions> struct max_work_groups {
  using return_type = id<Dimensions>;
  static return_type query(const sycl::device& object) {
    return_type counts = object.get_info<khr::info::device::max_work_group_range<Dimensions>>();
    for (int d = 0; d < Dimensions; ++d)
      if (counts[d] > INT_MAX) counts[d] = INT_MAX;
    return counts;
  }
};

/// Tells how many work-groups a launch may have in all.
struct max_global_work_groups {
  using return_type = std::size_t;
  static return_type query(const sycl::device& object) {
    const std::size_t count = object.get_info<khr::info::device::max_work_group_range_size>();
    return count > INT_MAX ? INT_MAX : count;
  }
};

} // namespace sycl::ext::oneapi::experimental::info::device
