// For code in an nd_range kernel that is not handed its work-item.
#pragma once

#include <sycl/nd_item.hpp>

namespace sycl::ext::oneapi::this_work_item {

template <int Dimensions> nd_item<Dimensions> get_nd_item() {
  return candor::detail::backstage::make<nd_item<Dimensions>>();
}
template <int Dimensions> group<Dimensions> get_work_group() { return get_nd_item<Dimensions>().get_group(); }
template <int Dimensions = 1> sycl::sub_group get_sub_group() { return get_nd_item<Dimensions>().get_sub_group(); }

} // namespace sycl::ext::oneapi::this_work_item
