// The properties of sycl_ext_intel_grf_size. They tune a kernel for Intel's GPUs. Candor accepts them, and leaves the
// size of the register file to the driver.
#pragma once

#include <sycl/ext/oneapi/properties.hpp>

namespace sycl::ext::intel::experimental {

struct grf_size_key : candor::detail::compile_time_key<candor::detail::property_id::grf_size> {
  template <unsigned Size>
  using value_t = oneapi::experimental::property_value<grf_size_key, std::integral_constant<unsigned, Size>>;
};
template <unsigned Size> inline constexpr grf_size_key::value_t<Size> grf_size{};

struct grf_size_automatic_key : candor::detail::compile_time_key<candor::detail::property_id::grf_size_automatic> {
  using value_t = oneapi::experimental::property_value<grf_size_automatic_key>;
};
inline constexpr grf_size_automatic_key::value_t grf_size_automatic{};

} // namespace sycl::ext::intel::experimental
