// The names and numbers of the backends, from candor/backends.def.
#pragma once

#include <sycl/backend.hpp>

#include <algorithm>
#include <array>
#include <string_view>

namespace candor {

struct BackendTraits {
  sycl::backend id;
  std::string_view name;   ///< as in device selectors, such as "level_zero"
  std::string_view title;  ///< as in logs, such as "Level Zero"
  const char* log_setting; ///< the environment variable that controls its log
  int preference;
  int dpctl_value;
};

/// All backends, in the order of `sycl::backend`.
inline constexpr std::array backend_table{
#define CANDOR_BACKEND(name, NAME, dpcpp_name, title, preference, dpctl_bit)                                           \
  BackendTraits{sycl::backend::name, #name, title, "UR_LOG_" #NAME, preference, 1 << dpctl_bit},
#include <candor/backends.def>
};

/// All backends, in the order in which their devices are listed and, at equal scores, preferred.
inline constexpr auto backends_by_preference = [] {
  auto sorted = backend_table;
  std::ranges::sort(sorted, {}, &BackendTraits::preference);
  return sorted;
}();

constexpr const BackendTraits& traits_of(sycl::backend id) { return backend_table[static_cast<size_t>(id)]; }

} // namespace candor
