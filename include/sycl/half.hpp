#pragma once

#include <sycl/detail/runtime.hpp>

#include <functional>
#include <iosfwd>
#include <limits>

// The class has a namespace of its own, as in DPC++. Otherwise, argument-dependent lookup would add SYCL's functions to
// a library's unqualified calls of its own `bit_cast` or `sqrt`.
namespace sycl::half_impl {

/// Arithmetic on two halves, or on a half and an integer, gives a half. With a float or a double, it gives that type.
class half {
  __extension__ using native = _Float16;

  template <class T> static constexpr bool is_narrow = std::is_same_v<T, half> || std::is_integral_v<T>;

  template <class T>
  using converts_to_float_only =
      std::conjunction<std::is_class<T>, std::negation<std::is_same<T, half>>, std::is_convertible<T, float>,
                       std::negation<std::is_convertible<T, half>>>;
  template <class T> static constexpr native native_of(T x) noexcept { return half(x).impl_; }

public:
  half() = default;

  template <class T, candor::detail::when<std::is_arithmetic_v<T> || std::is_same_v<T, native>> = 0>
  constexpr half(T value) noexcept : impl_(static_cast<native>(value)) {}

  template <class T, candor::detail::when<std::is_enum_v<T> && std::is_convertible_v<T, float>> = 0>
  constexpr half(T value) noexcept : half(+value) {}
  /// This takes a class that converts to a float, such as a swizzle of one element.
  template <class T, candor::detail::when<converts_to_float_only<T>::value> = 0>
  explicit constexpr half(const T& value) noexcept : half(static_cast<float>(value)) {}

  constexpr operator float() const noexcept { return impl_; }

#define CANDOR_HALF_OPERATOR(op, assign)                                                                               \
  template <class A, class B, candor::detail::when<is_narrow<A> && is_narrow<B>> = 0>                                  \
  friend constexpr half operator op(A a, B b) noexcept {                                                               \
    return static_cast<native>(native_of(a) op native_of(b));                                                          \
  }                                                                                                                    \
  template <class T> constexpr auto operator assign(const T& x) noexcept -> decltype(void(half(*this op x)), *this) {  \
    return *this = *this op x;                                                                                         \
  }
  CANDOR_HALF_OPERATOR(+, +=)
  CANDOR_HALF_OPERATOR(-, -=)
  CANDOR_HALF_OPERATOR(*, *=)
  CANDOR_HALF_OPERATOR(/, /=)
#undef CANDOR_HALF_OPERATOR

  constexpr half operator+() const noexcept { return *this; }
  constexpr half operator-() const noexcept { return static_cast<native>(-impl_); }
  constexpr half& operator++() noexcept { return *this = static_cast<native>(impl_ + 1); }
  constexpr half& operator--() noexcept { return *this = static_cast<native>(impl_ - 1); }
  constexpr half operator++(int) noexcept {
    const half old = *this;
    ++*this;
    return old;
  }
  constexpr half operator--(int) noexcept {
    const half old = *this;
    --*this;
    return old;
  }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, half& x) {
    if (float value = 0; in >> value) x = value;
    return in;
  }

private:
  native impl_;
};

} // namespace sycl::half_impl

namespace sycl {
using half = half_impl::half;
} // namespace sycl

namespace candor::detail {
/// This is true for `half` and `bfloat16`.
template <class T> inline constexpr bool is_short_real = std::is_same_v<T, sycl::half>;

template <class T> inline constexpr bool is_real = std::is_floating_point_v<T> || is_short_real<T>;
} // namespace candor::detail

template <> struct std::hash<sycl::half> : std::hash<float> {};

/// The members that are not listed here have the same values as for float.
template <> struct std::numeric_limits<sycl::half> : std::numeric_limits<float> {
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  static constexpr sycl::half(min)() noexcept { return 0x1p-14F; }
  static constexpr sycl::half(max)() noexcept { return 65504; }
  static constexpr sycl::half lowest() noexcept { return -65504; }
  static constexpr sycl::half epsilon() noexcept { return 0x1p-10F; }
  static constexpr sycl::half round_error() noexcept { return 0.5F; }
  static constexpr sycl::half denorm_min() noexcept { return 0x1p-24F; }
  static constexpr sycl::half infinity() noexcept { return __builtin_inff(); }
  static constexpr sycl::half quiet_NaN() noexcept { return __builtin_nanf(""); }
  static constexpr sycl::half signaling_NaN() noexcept { return __builtin_bit_cast(sycl::half, std::uint16_t{0x7d00}); }
};
