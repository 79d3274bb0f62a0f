// The kernel query `max_num_work_groups` of sycl_ext_oneapi_launch_queries.
#pragma once

#include <sycl/kernel.hpp>
#include <sycl/queue.hpp>

namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific {

/// Tells how many work-groups of a kernel are certain to run at the same time. The device may have room for more.
struct max_num_work_groups {
  using return_type = std::size_t;

  static return_type query(const sycl::kernel& object, const queue& on, std::size_t group_size,
                           std::size_t local_bytes);

  template <int D>
  static return_type query(const sycl::kernel& object, const queue& on, range<D> group_size, std::size_t local_bytes) {
    return query(object, on, group_size.size(), local_bytes);
  }
};

} // namespace sycl::ext::oneapi::experimental::info::kernel_queue_specific
