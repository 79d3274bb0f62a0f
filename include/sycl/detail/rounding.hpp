// This header converts between numeric types in each rounding mode.
#pragma once

#include <sycl/half.hpp>

namespace sycl {
enum class rounding_mode : int { automatic, rte, rtz, rtp, rtn };
} // namespace sycl

namespace candor::detail {

/// This is the signed integer type with the size of `T`.
template <class T>
using signed_like = std::conditional_t<
    sizeof(T) == 1, std::int8_t,
    std::conditional_t<sizeof(T) == 2, std::int16_t, std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>>;

/// This is the type in which arithmetic on a floating-point `T` is done.
template <class T> using at_least_float = std::conditional_t<is_short_real<T>, float, T>;

/// Returns the next representable value above or below `x`, which must not be a NaN.
template <class T> T neighbour(T x, bool above) noexcept {
  using limits = std::numeric_limits<T>;
  if (x == 0) return above ? limits::denorm_min() : -limits::denorm_min();
  const auto bits = __builtin_bit_cast(signed_like<T>, x);
  return __builtin_bit_cast(T, static_cast<signed_like<T>>(above == (x > 0) ? bits + 1 : bits - 1));
}

/// Returns the sign of `nearest - x`, where `nearest` is `x` converted to a floating-point type.
template <class Real, class T> int rounding_error(Real nearest, T x) noexcept {
  if constexpr (is_real<T>) {
    return (nearest > x) - (nearest < x);
  } else {
    using wide = at_least_float<Real>;
    constexpr T half_of_range = (std::numeric_limits<T>::max)() / 2 + 1;
    if (nearest >= static_cast<wide>(half_of_range) * 2) return 1;
    if (nearest < static_cast<wide>(std::numeric_limits<T>::lowest())) return -1;
    const auto back = static_cast<T>(nearest);
    return (back > x) - (back < x);
  }
}

/// Converts `x` in the given rounding mode. For a floating-point `x`, `automatic` rounds to the nearest.
template <class To, sycl::rounding_mode Mode, class From> To rounded(From x) noexcept {
  using mode = sycl::rounding_mode;
  if constexpr (std::is_same_v<To, From>) {
    return x;
  } else if constexpr (std::is_enum_v<From>) {
    return rounded<To, Mode>(static_cast<std::underlying_type_t<From>>(x));
  } else if constexpr (std::is_enum_v<To>) {
    return static_cast<To>(rounded<std::underlying_type_t<To>, Mode>(x));
  } else if constexpr (is_real<To> && Mode != mode::automatic && Mode != mode::rte) {
    const auto nearest = static_cast<To>(x);
    const bool up = Mode == mode::rtp || (Mode == mode::rtz && x < From());
    return rounding_error(nearest, x) == (up ? -1 : 1) ? neighbour(nearest, up) : nearest;
  } else if constexpr (is_real<To> || !is_real<From> || Mode == mode::rtz) {
    return static_cast<To>(x);
  } else if constexpr (std::is_same_v<From, double>) {
    return static_cast<To>(Mode == mode::rtn   ? __builtin_floor(x)
                           : Mode == mode::rtp ? __builtin_ceil(x)
                                               : __builtin_rint(x));
  } else {
    return static_cast<To>(Mode == mode::rtn   ? __builtin_floorf(x)
                           : Mode == mode::rtp ? __builtin_ceilf(x)
                                               : __builtin_rintf(x));
  }
}

} // namespace candor::detail
