// sycl_ext_intel_usm_address_spaces. Its two spaces are other names for the global space, since no backend of Candor's
// treats device and host allocations differently inside a kernel.
#pragma once

#include <sycl/multi_ptr.hpp>

namespace sycl::ext::intel {

template <class T, access::decorated Decoration = access::decorated::legacy>
using device_ptr = multi_ptr<T, access::address_space::ext_intel_global_device_space, Decoration>;
template <class T> using raw_device_ptr = device_ptr<T, access::decorated::no>;
template <class T> using decorated_device_ptr = device_ptr<T, access::decorated::yes>;

template <class T, access::decorated Decoration = access::decorated::legacy>
using host_ptr = multi_ptr<T, access::address_space::ext_intel_global_host_space, Decoration>;
template <class T> using raw_host_ptr = host_ptr<T, access::decorated::no>;
template <class T> using decorated_host_ptr = host_ptr<T, access::decorated::yes>;

} // namespace sycl::ext::intel
