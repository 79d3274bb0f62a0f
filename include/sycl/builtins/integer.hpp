// This header has the integer functions for scalars.
#pragma once

#include <sycl/builtins/common.hpp>

#include <limits>

namespace candor::detail {

template <class T> inline constexpr int bits_in = sizeof(T) * 8;

template <class T> constexpr unsigned long long zero_extended(T x) noexcept {
  return static_cast<std::make_unsigned_t<T>>(x);
}

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

/// This type is wide enough for the product of two `T`s plus a third `T`.
template <class T>
using product_type = std::conditional_t<std::is_signed_v<T>, std::conditional_t<sizeof(T) == 8, int128, long long>,
                                        std::conditional_t<sizeof(T) == 8, uint128, unsigned long long>>;

} // namespace candor::detail

namespace sycl {

template <class T> constexpr candor::detail::if_integer<T> abs_diff(T x, T y) noexcept {
  return static_cast<T>(candor::detail::zero_extended(sycl::max(x, y)) -
                        candor::detail::zero_extended(sycl::min(x, y)));
}

template <class T> constexpr candor::detail::if_number<T> abs(T x) noexcept {
  if constexpr (std::is_floating_point_v<T>)
    return sycl::fabs(x);
  else
    return abs_diff(x, T(0));
}

template <class T> candor::detail::if_integer<T> add_sat(T x, T y) noexcept {
  T sum = 0;
  if (!__builtin_add_overflow(x, y, &sum)) return sum;
  return y > 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
}

template <class T> candor::detail::if_integer<T> sub_sat(T x, T y) noexcept {
  T difference = 0;
  if (!__builtin_sub_overflow(x, y, &difference)) return difference;
  return y > 0 ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
}

template <class T> candor::detail::if_integer<T> hadd(T x, T y) noexcept {
  return static_cast<T>((x & y) + ((x ^ y) >> 1));
}
template <class T> candor::detail::if_integer<T> rhadd(T x, T y) noexcept {
  return static_cast<T>((x | y) - ((x ^ y) >> 1));
}

template <class T> candor::detail::if_integer<T> popcount(T x) noexcept {
  return static_cast<T>(__builtin_popcountll(candor::detail::zero_extended(x)));
}
template <class T> candor::detail::if_integer<T> clz(T x) noexcept {
  return static_cast<T>(candor::detail::bits_in<T> -
                        (x == 0 ? 0 : 64 - __builtin_clzll(candor::detail::zero_extended(x))));
}
template <class T> candor::detail::if_integer<T> ctz(T x) noexcept {
  return static_cast<T>(x == 0 ? candor::detail::bits_in<T> : __builtin_ctzll(candor::detail::zero_extended(x)));
}

template <class T> candor::detail::if_integer<T> rotate(T x, T count) noexcept {
  constexpr unsigned width = candor::detail::bits_in<T>;
  const auto bits = static_cast<std::make_unsigned_t<T>>(x);
  const unsigned left = static_cast<unsigned>(count) % width;
  return static_cast<T>(bits << left | bits >> (width - left) % width);
}

template <class T> candor::detail::if_integer<T> mul_hi(T x, T y) noexcept {
  return static_cast<T>(static_cast<candor::detail::product_type<T>>(x) * y >> candor::detail::bits_in<T>);
}
template <class T> candor::detail::if_integer<T> mad_hi(T x, T y, T z) noexcept {
  return static_cast<T>(candor::detail::zero_extended(mul_hi(x, y)) + candor::detail::zero_extended(z));
}
template <class T> candor::detail::if_integer<T> mad_sat(T x, T y, T z) noexcept {
  using limits = std::numeric_limits<T>;
  const auto exact = static_cast<candor::detail::product_type<T>>(x) * y + z;
  if (exact == static_cast<T>(exact)) return static_cast<T>(exact);
  return exact > 0 ? limits::max() : limits::min();
}

template <class T, candor::detail::when<sizeof(T) == 4> = 0>
candor::detail::if_integer<T> mad24(T x, T y, T z) noexcept {
  return static_cast<T>(static_cast<std::uint32_t>(x) * static_cast<std::uint32_t>(y) + static_cast<std::uint32_t>(z));
}
template <class T, candor::detail::when<sizeof(T) == 4> = 0> candor::detail::if_integer<T> mul24(T x, T y) noexcept {
  return mad24(x, y, T(0));
}

template <class T, candor::detail::when<std::is_integral_v<T> && sizeof(T) < 8> = 0>
auto upsample(T high, std::make_unsigned_t<T> low) noexcept {
  using wider =
      std::conditional_t<sizeof(T) == 1, std::int16_t, std::conditional_t<sizeof(T) == 2, std::int32_t, std::int64_t>>;
  using result = std::conditional_t<std::is_signed_v<T>, wider, std::make_unsigned_t<wider>>;
  return static_cast<result>(candor::detail::zero_extended(high) << candor::detail::bits_in<T> | low);
}

} // namespace sycl
