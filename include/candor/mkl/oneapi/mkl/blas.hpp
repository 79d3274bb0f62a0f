// oneMath's BLAS, with the two things that oneMKL adds to its interface: a default layout, and `compute_mode`.
#pragma once

#include <oneapi/math/blas.hpp>
#include <oneapi/mkl/types.hpp>

#include <tuple>
#include <type_traits>

namespace oneapi::mkl::blas {

/// A mode allows a routine to compute with less precision. oneMath always uses the full precision, which all allow.
enum class compute_mode {
  unset = 0,
  float_to_bf16 = 1 << 0,
  float_to_bf16x2 = 1 << 1,
  float_to_bf16x3 = 1 << 2,
  float_to_tf32 = 1 << 3,
  complex_3m = 1 << 4,
  any = (1 << 5) - 1,
  standard = 1 << 5,
  prefer_alternate = 1 << 6,
  force_alternate = 1 << 7
};

constexpr compute_mode operator|(compute_mode a, compute_mode b) {
  return static_cast<compute_mode>(static_cast<int>(a) | static_cast<int>(b));
}

} // namespace oneapi::mkl::blas

namespace candor::detail {

template <class T>
inline constexpr bool is_compute_mode = std::is_same_v<std::decay_t<T>, oneapi::mkl::blas::compute_mode>;

template <class T> auto unless_compute_mode([[maybe_unused]] T& argument) {
  if constexpr (is_compute_mode<T>)
    return std::tuple<>();
  else
    return std::tie(argument);
}

} // namespace candor::detail

#define CANDOR_WITH_COMPUTE_MODE(layout, name)                                                                         \
  using math::blas::layout::name;                                                                                      \
  template <class... Args, std::enable_if_t<(candor::detail::is_compute_mode<Args> || ...), int> = 0>                  \
  auto name(Args&&... arguments) {                                                                                     \
    return std::apply([](auto&... rest) { return math::blas::layout::name(rest...); },                                 \
                      std::tuple_cat(candor::detail::unless_compute_mode(arguments)...));                              \
  }

#define CANDOR_BLAS_LAYOUT(layout)                                                                                     \
  namespace layout {                                                                                                   \
  using namespace math::blas::layout;                                                                                  \
  CANDOR_WITH_COMPUTE_MODE(layout, gemm)                                                                               \
  CANDOR_WITH_COMPUTE_MODE(layout, gemm_batch)                                                                         \
  CANDOR_WITH_COMPUTE_MODE(layout, gemmt)                                                                              \
  CANDOR_WITH_COMPUTE_MODE(layout, syrk)                                                                               \
  CANDOR_WITH_COMPUTE_MODE(layout, trmm)                                                                               \
  CANDOR_WITH_COMPUTE_MODE(layout, trsm)                                                                               \
  CANDOR_WITH_COMPUTE_MODE(layout, trsm_batch)                                                                         \
  }

namespace oneapi::mkl::blas {

CANDOR_BLAS_LAYOUT(column_major)
CANDOR_BLAS_LAYOUT(row_major)
using namespace column_major;

} // namespace oneapi::mkl::blas

#undef CANDOR_BLAS_LAYOUT
#undef CANDOR_WITH_COMPUTE_MODE
