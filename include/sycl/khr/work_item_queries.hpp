#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/nd_item.hpp>

namespace sycl::khr {

template <int Dimensions> nd_item<Dimensions> this_nd_item() noexcept {
  return candor::detail::private_access::make<nd_item<Dimensions>>();
}
template <int Dimensions> group<Dimensions> this_group() noexcept { return this_nd_item<Dimensions>().get_group(); }
inline sycl::sub_group this_sub_group() noexcept { return candor::detail::private_access::make<sycl::sub_group>(); }

} // namespace sycl::khr
