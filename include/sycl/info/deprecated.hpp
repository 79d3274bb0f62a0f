// This header has the information descriptors that SYCL 2020 dropped, or never had, and that DPC++ still provides.
#pragma once

#include <sycl/queue.hpp>

namespace candor::detail {

/// This descriptor counts the references to an object, including those that the runtime holds.
template <class Object> struct reference_count_of {
  using return_type = std::uint32_t;
  static return_type query(const Object& object) {
    return static_cast<return_type>(private_access::impl(object).use_count());
  }
};

/// This descriptor is another spelling of `device::has`.
template <sycl::aspect Aspect> struct aspect_descriptor {
  using return_type = bool;
  static bool query(const sycl::device& device) { return device.has(Aspect); }
};

} // namespace candor::detail

namespace sycl::info {

namespace context {
using reference_count = candor::detail::reference_count_of<sycl::context>;
} // namespace context

namespace queue {
using reference_count = candor::detail::reference_count_of<sycl::queue>;
} // namespace queue

namespace kernel {
using reference_count = candor::detail::reference_count_of<sycl::kernel>;

struct context {
  using return_type = sycl::context;
  static return_type query(const sycl::kernel& object) { return object.get_context(); }
};
} // namespace kernel

namespace device {
/// Devices live as long as the process and are not counted. OpenCL reports 1 for such a device.
struct reference_count {
  using return_type = std::uint32_t;
  static return_type query(const sycl::device&) { return 1; }
};

using atomic64 = candor::detail::aspect_descriptor<aspect::atomic64>;
using usm_device_allocations = candor::detail::aspect_descriptor<aspect::usm_device_allocations>;
using usm_host_allocations = candor::detail::aspect_descriptor<aspect::usm_host_allocations>;
using usm_shared_allocations = candor::detail::aspect_descriptor<aspect::usm_shared_allocations>;
using usm_system_allocations = candor::detail::aspect_descriptor<aspect::usm_system_allocations>;
} // namespace device

} // namespace sycl::info
