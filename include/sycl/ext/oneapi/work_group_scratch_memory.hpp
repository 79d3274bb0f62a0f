// sycl_ext_oneapi_work_group_scratch_memory: local memory whose size is a property of the launch.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/ext/oneapi/properties.hpp>

namespace sycl::ext::oneapi::experimental {

struct work_group_scratch_size
    : candor::detail::run_time_property<work_group_scratch_size, candor::detail::property_id::work_group_scratch_size> {
  constexpr work_group_scratch_size(std::size_t bytes) : value(bytes) {}

  std::size_t value;
};
using work_group_scratch_size_key = work_group_scratch_size;

/// Returns the same memory in every call of a work-group. It is aligned to 128 bytes.
inline void* get_work_group_scratch_memory() {
  return static_cast<char*>(__candor_local_memory()) +
         __candor_implicit_argument(candor::detail::implicit_argument::scratch_offset);
}

} // namespace sycl::ext::oneapi::experimental
