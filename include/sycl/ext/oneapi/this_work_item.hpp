// For code in an nd_range kernel that is not handed its work-item.
#pragma once

#include <sycl/khr/work_item_queries.hpp>

namespace sycl::ext::oneapi::this_work_item {

template <int Dimensions> nd_item<Dimensions> get_nd_item() { return khr::this_nd_item<Dimensions>(); }
template <int Dimensions> group<Dimensions> get_work_group() { return khr::this_group<Dimensions>(); }
template <int = 1> sycl::sub_group get_sub_group() { return khr::this_sub_group(); }

} // namespace sycl::ext::oneapi::this_work_item
