// sycl_ext_oneapi_free_function_queries: code that is not handed its work-item can ask for it.
#pragma once

#include <sycl/item.hpp>
#include <sycl/khr/work_item_queries.hpp>

namespace sycl::ext::oneapi::this_work_item {

template <int Dimensions> nd_item<Dimensions> get_nd_item() { return khr::this_nd_item<Dimensions>(); }
template <int Dimensions> group<Dimensions> get_work_group() { return khr::this_group<Dimensions>(); }
template <int = 1> sycl::sub_group get_sub_group() { return khr::this_sub_group(); }

} // namespace sycl::ext::oneapi::this_work_item

// The experimental version of the extension has these names.
namespace sycl::ext::oneapi::experimental {

using khr::this_group;
using khr::this_nd_item;
using khr::this_sub_group;

template <int Dimensions> id<Dimensions> this_id() { return this_nd_item<Dimensions>().get_global_id(); }

template <int Dimensions> item<Dimensions> this_item() {
  const nd_item<Dimensions> own = this_nd_item<Dimensions>();
  return candor::detail::private_access::make<item<Dimensions>>(own.get_global_id(), own.get_global_range(),
                                                                own.get_offset());
}

} // namespace sycl::ext::oneapi::experimental
