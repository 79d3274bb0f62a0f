#pragma once

#include <sycl/builtins/common.hpp>
#include <sycl/half.hpp>

#include <functional>
#include <iosfwd>
#include <limits>

namespace sycl::ext::oneapi {

/// The upper half of a float. It is computed as a float, so every device has it. An operation with a float or a
/// double gives that.
class bfloat16 {
  template <class T> static constexpr bool is_narrow = std::is_same_v<T, bfloat16> || std::is_integral_v<T>;

public:
  bfloat16() = default;

  template <class T, candor::detail::when<std::is_convertible_v<T, float>> = 0>
  constexpr bfloat16(T value) noexcept : bits_(rounded(sycl::bit_cast<std::uint32_t>(static_cast<float>(value)))) {}

  constexpr operator float() const noexcept { return sycl::bit_cast<float>(std::uint32_t{bits_} << 16); }
  template <class T, candor::detail::when<std::is_same_v<T, half>> = 0> constexpr operator T() const noexcept {
    return float(*this);
  }

#define CANDOR_OPERATOR(op, assign)                                                                                    \
  template <class A, class B, candor::detail::when<is_narrow<A> && is_narrow<B>> = 0>                                  \
  friend constexpr bfloat16 operator op(A a, B b) noexcept {                                                           \
    return float(bfloat16(a)) op float(bfloat16(b));                                                                   \
  }                                                                                                                    \
  template <class T> constexpr auto operator assign(const T& x) noexcept -> decltype(void(bfloat16(x)), *this) {       \
    return *this = *this op x;                                                                                         \
  }
  CANDOR_OPERATOR(+, +=)
  CANDOR_OPERATOR(-, -=)
  CANDOR_OPERATOR(*, *=)
  CANDOR_OPERATOR(/, /=)
#undef CANDOR_OPERATOR

  constexpr bfloat16 operator+() const noexcept { return *this; }
  constexpr bfloat16 operator-() const noexcept { return -float(*this); }
  constexpr bfloat16& operator++() noexcept { return *this += 1; }
  constexpr bfloat16& operator--() noexcept { return *this -= 1; }
  bfloat16 operator++(int) noexcept { return std::exchange(*this, *this + 1); }
  bfloat16 operator--(int) noexcept { return std::exchange(*this, *this - 1); }

  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, bfloat16& x) {
    if (float value = 0; in >> value) x = value;
    return in;
  }

private:
  /// To the nearest, and from a tie to the even one.
  static constexpr std::uint16_t rounded(std::uint32_t bits) noexcept {
    const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
    return static_cast<std::uint16_t>((is_nan ? bits | 0x400000U : bits + 0x7fffU + (bits >> 16 & 1)) >> 16);
  }

  std::uint16_t bits_;
};

namespace experimental {

#define CANDOR_FUNCTION(name)                                                                                          \
  template <class... T, candor::detail::when<(std::is_same_v<T, bfloat16> && ...)> = 0>                                \
  bfloat16 name(T... x) noexcept {                                                                                     \
    return sycl::name(float(x)...);                                                                                    \
  }
// clang-format off
CANDOR_FUNCTION(ceil) CANDOR_FUNCTION(cos) CANDOR_FUNCTION(exp) CANDOR_FUNCTION(exp10) CANDOR_FUNCTION(exp2)
CANDOR_FUNCTION(fabs) CANDOR_FUNCTION(floor) CANDOR_FUNCTION(fmax) CANDOR_FUNCTION(fmin)
CANDOR_FUNCTION(log) CANDOR_FUNCTION(log10) CANDOR_FUNCTION(log2) CANDOR_FUNCTION(rint) CANDOR_FUNCTION(rsqrt)
CANDOR_FUNCTION(sin) CANDOR_FUNCTION(sqrt) CANDOR_FUNCTION(trunc)
#undef CANDOR_FUNCTION

inline bool isnan(bfloat16 x) noexcept { return sycl::isnan(float(x)); }
// clang-format on

template <class T, candor::detail::when<std::is_same_v<T, bfloat16>> = 0> bfloat16 fma(T a, T b, T c) noexcept {
  return candor::detail::math::fma_to_odd(a, b, c);
}

} // namespace experimental
} // namespace sycl::ext::oneapi

template <> inline constexpr bool candor::detail::is_short_real<sycl::ext::oneapi::bfloat16> = true;

template <> struct std::hash<sycl::ext::oneapi::bfloat16> : std::hash<float> {};

/// What is not here is as for float.
template <> struct std::numeric_limits<sycl::ext::oneapi::bfloat16> : std::numeric_limits<float> {
private:
  using bfloat16 = sycl::ext::oneapi::bfloat16;

public:
  static constexpr bool is_iec559 = false;
  static constexpr int digits = 8;
  static constexpr int digits10 = 2;
  static constexpr int max_digits10 = 4;

  static constexpr bfloat16(min)() noexcept { return 0x1p-126F; }
  static constexpr bfloat16(max)() noexcept { return 0x1.fep127F; }
  static constexpr bfloat16 lowest() noexcept { return -0x1.fep127F; }
  static constexpr bfloat16 epsilon() noexcept { return 0x1p-7F; }
  static constexpr bfloat16 round_error() noexcept { return 0.5F; }
  static constexpr bfloat16 denorm_min() noexcept { return 0x1p-133F; }
  static constexpr bfloat16 infinity() noexcept { return __builtin_bit_cast(bfloat16, std::uint16_t{0x7f80}); }
  static constexpr bfloat16 quiet_NaN() noexcept { return __builtin_bit_cast(bfloat16, std::uint16_t{0x7fc0}); }
  static constexpr bfloat16 signaling_NaN() noexcept { return __builtin_bit_cast(bfloat16, std::uint16_t{0x7fa0}); }
};
