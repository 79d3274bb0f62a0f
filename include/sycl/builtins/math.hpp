// This header has the math functions for `float` and `double`. Lowering replaces each call of libm with the device's
// own code.
//
// The functions are templates only so that, after `using namespace sycl`, a function of <cmath> is preferred and the
// call is not ambiguous.
#pragma once

#include <sycl/bit_cast.hpp>
#include <sycl/detail/builtins.hpp>

#include <cstdint>

/// Expands `DEFINE(type, suffix of libm's name, ...)` for `float` and for `double`.
#define CANDOR_FOR_REALS(DEFINE, ...) DEFINE(float, f, __VA_ARGS__) DEFINE(double, , __VA_ARGS__)

#define CANDOR_LIBM_1(T, f, name)                                                                                      \
  template <class = void> T name(T x) noexcept { return __builtin_##name##f(x); }
#define CANDOR_LIBM_2(T, f, name)                                                                                      \
  template <class = void> T name(T x, T y) noexcept { return __builtin_##name##f(x, y); }

/// These macros define a function that forwards to the template `candor::detail::math::name`.
#define CANDOR_FORWARD_1(T, f, name)                                                                                   \
  template <class = void> T name(T x) noexcept { return ::candor::detail::math::name(x); }
#define CANDOR_FORWARD_2(T, f, name)                                                                                   \
  template <class = void> T name(T x, T y) noexcept { return ::candor::detail::math::name(x, y); }
#define CANDOR_FORWARD_WITH_INT(T, f, name)                                                                            \
  template <class = void> T name(T x, int n) noexcept { return ::candor::detail::math::name(x, n); }

namespace sycl {

CANDOR_FOR_REALS(CANDOR_LIBM_1, acos)
CANDOR_FOR_REALS(CANDOR_LIBM_1, acosh)
CANDOR_FOR_REALS(CANDOR_LIBM_1, asin)
CANDOR_FOR_REALS(CANDOR_LIBM_1, asinh)
CANDOR_FOR_REALS(CANDOR_LIBM_1, atan)
CANDOR_FOR_REALS(CANDOR_LIBM_1, atanh)
CANDOR_FOR_REALS(CANDOR_LIBM_1, cbrt)
CANDOR_FOR_REALS(CANDOR_LIBM_1, ceil)
CANDOR_FOR_REALS(CANDOR_LIBM_1, cos)
CANDOR_FOR_REALS(CANDOR_LIBM_1, cosh)
CANDOR_FOR_REALS(CANDOR_LIBM_1, erf)
CANDOR_FOR_REALS(CANDOR_LIBM_1, erfc)
CANDOR_FOR_REALS(CANDOR_LIBM_1, exp)
CANDOR_FOR_REALS(CANDOR_LIBM_1, exp10)
CANDOR_FOR_REALS(CANDOR_LIBM_1, exp2)
CANDOR_FOR_REALS(CANDOR_LIBM_1, expm1)
CANDOR_FOR_REALS(CANDOR_LIBM_1, fabs)
CANDOR_FOR_REALS(CANDOR_LIBM_1, floor)
CANDOR_FOR_REALS(CANDOR_LIBM_1, lgamma)
CANDOR_FOR_REALS(CANDOR_LIBM_1, log)
CANDOR_FOR_REALS(CANDOR_LIBM_1, log10)
CANDOR_FOR_REALS(CANDOR_LIBM_1, log1p)
CANDOR_FOR_REALS(CANDOR_LIBM_1, log2)
CANDOR_FOR_REALS(CANDOR_LIBM_1, logb)
CANDOR_FOR_REALS(CANDOR_LIBM_1, rint)
CANDOR_FOR_REALS(CANDOR_LIBM_1, round)
CANDOR_FOR_REALS(CANDOR_LIBM_1, sin)
CANDOR_FOR_REALS(CANDOR_LIBM_1, sinh)
CANDOR_FOR_REALS(CANDOR_LIBM_1, sqrt)
CANDOR_FOR_REALS(CANDOR_LIBM_1, tan)
CANDOR_FOR_REALS(CANDOR_LIBM_1, tanh)
CANDOR_FOR_REALS(CANDOR_LIBM_1, tgamma)
CANDOR_FOR_REALS(CANDOR_LIBM_1, trunc)
CANDOR_FOR_REALS(CANDOR_LIBM_2, atan2)
CANDOR_FOR_REALS(CANDOR_LIBM_2, copysign)
CANDOR_FOR_REALS(CANDOR_LIBM_2, fdim)
CANDOR_FOR_REALS(CANDOR_LIBM_2, fmax)
CANDOR_FOR_REALS(CANDOR_LIBM_2, fmin)
CANDOR_FOR_REALS(CANDOR_LIBM_2, fmod)
CANDOR_FOR_REALS(CANDOR_LIBM_2, hypot)
CANDOR_FOR_REALS(CANDOR_LIBM_2, nextafter)
CANDOR_FOR_REALS(CANDOR_LIBM_2, pow)
CANDOR_FOR_REALS(CANDOR_LIBM_2, remainder)

// In these functions, `out` is a plain pointer or a `multi_ptr`.
#define CANDOR_OTHER_SIGNATURES(T, f, largest_below_one)                                                               \
  template <class = void> T fma(T a, T b, T c) noexcept { return __builtin_fma##f(a, b, c); }                          \
  template <class = void> T mad(T a, T b, T c) noexcept { return a * b + c; }                                          \
  template <class = void> T ldexp(T x, int n) noexcept { return __builtin_ldexp##f(x, n); }                            \
  template <class = void> int ilogb(T x) noexcept { return __builtin_ilogb##f(x); }                                    \
  template <class Pointer> T frexp(T x, Pointer out) noexcept { return __builtin_frexp##f(x, &*out); }                 \
  template <class Pointer> T modf(T x, Pointer out) noexcept { return __builtin_modf##f(x, &*out); }                   \
  template <class Pointer> T remquo(T x, T y, Pointer out) noexcept { /* libm keeps too few quotient bits. */          \
    const T step = sycl::fabs(y);                                                                                      \
    const T steps = sycl::fmod(sycl::fabs(x), 128 * step) / step - sycl::remainder(sycl::fabs(x), step) / step;        \
    const int low = steps > 0 ? static_cast<int>(sycl::rint(steps)) % 128 : 0;                                         \
    *out = (x < 0) == (y < 0) ? low : -low;                                                                            \
    return sycl::remainder(x, y);                                                                                      \
  }                                                                                                                    \
  template <class Pointer> T sincos(T x, Pointer out) noexcept {                                                       \
    *out = sycl::cos(x);                                                                                               \
    return sycl::sin(x);                                                                                               \
  }                                                                                                                    \
  template <class Pointer> T fract(T x, Pointer out) noexcept {                                                        \
    const T whole = sycl::floor(x);                                                                                    \
    *out = whole;                                                                                                      \
    if (x == whole) return sycl::copysign(T(0), __builtin_isinf(x) || x == 0 ? x : T(0));                              \
    return x - whole > (largest_below_one) ? (largest_below_one) : x - whole;                                          \
  }                                                                                                                    \
  template <class Pointer> T lgamma_r(T x, Pointer out) noexcept {                                                     \
    const bool negative =                                                                                              \
        x == 0 ? __builtin_signbit(x) != 0 : x < 0 && x != sycl::floor(x) && sycl::fmod(sycl::floor(x), T(2)) != 0;    \
    *out = negative ? -1 : 1;                                                                                          \
    return sycl::lgamma(x);                                                                                            \
  }
CANDOR_OTHER_SIGNATURES(float, f, 0x1.fffffep-1F)
CANDOR_OTHER_SIGNATURES(double, , 0x1.fffffffffffffp-1)
#undef CANDOR_OTHER_SIGNATURES

template <class = void> float rsqrt(float x) noexcept { return __candor_rsqrt(x); }
template <class = void> double rsqrt(double x) noexcept { return __candor_double_rsqrt(x); }

template <class = void> float nan(std::uint32_t code) noexcept { return sycl::bit_cast<float>(code | 0x7fc00000U); }
template <class = void> double nan(std::uint64_t code) noexcept {
  return sycl::bit_cast<double>(code | 0x7ff8000000000000U);
}

} // namespace sycl

namespace candor::detail::math {

template <class T> inline constexpr T pi = static_cast<T>(3.14159265358979323846);
template <class T> inline constexpr T not_a_number = static_cast<T>(__builtin_nanf(""));

template <class T> T acospi(T x) { return sycl::acos(x) / pi<T>; }
template <class T> T asinpi(T x) { return sycl::asin(x) / pi<T>; }
template <class T> T atanpi(T x) { return sycl::atan(x) / pi<T>; }
template <class T> T atan2pi(T y, T x) { return sycl::atan2(y, x) / pi<T>; }

/// Returns `x` minus the nearest even number. The subtraction is exact.
template <class T> T minus_nearest_even(T x) { return x - 2 * sycl::rint(x / 2); }

/// Returns sin(pi t) for |t| <= 1/2, from the sine or the cosine, whichever is less sensitive to the rounding of pi t.
template <class T> T sine_of_half_turns(T t) {
  const T size = sycl::fabs(t);
  return sycl::copysign(size <= T(0.25) ? sycl::sin(pi<T> * size) : sycl::cos(pi<T> * (T(0.5) - size)), t);
}

template <class T> T sinpi(T x) {
  const T t = minus_nearest_even(x);
  const T sine = sine_of_half_turns(sycl::fabs(t) > T(0.5) ? sycl::copysign(T(1), t) - t : t);
  return sine == 0 ? sycl::copysign(T(0), x) : sine;
}

template <class T> T cospi(T x) {
  const T t = sycl::fabs(minus_nearest_even(x));
  return t < T(0.25) ? sycl::cos(pi<T> * t) : sine_of_half_turns(T(0.5) - t);
}

template <class T> T tanpi(T x) { return sinpi(x) / cospi(x); }

/// Returns a b + c rounded to odd, for operands of at most 12 significant bits. Rounding that result again, to the
/// operands' type, gives the same as rounding once.
inline float fma_to_odd(float a, float b, float c) {
  const float sum = sycl::fma(a, b, c);
  // Subtracting the sum from the larger term is exact.
  const float error = sycl::fabs(a * b) > sycl::fabs(c) ? sycl::fma(a, b, -sum) + c : sycl::fma(a, b, c - sum);
  const auto bits = sycl::bit_cast<std::uint32_t>(sum);
  if (error == 0 || !__builtin_isfinite(sum) || bits % 2 != 0) return sum;
  return sycl::bit_cast<float>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

template <class T> T maxmag(T x, T y) {
  if (sycl::fabs(x) > sycl::fabs(y)) return x;
  return sycl::fabs(y) > sycl::fabs(x) ? y : sycl::fmax(x, y);
}
template <class T> T minmag(T x, T y) {
  if (sycl::fabs(x) < sycl::fabs(y)) return x;
  return sycl::fabs(y) < sycl::fabs(x) ? y : sycl::fmin(x, y);
}

template <class T> T pown(T x, int n) {
  const int low = n % 256; // A float holds n - low exactly.
  const T size = sycl::fabs(x);
  const bool is_exact = sizeof(T) > sizeof n || (n >= -(1 << 24) && n <= 1 << 24);
  const T power = is_exact ? sycl::pow(size, static_cast<T>(n))
                           : sycl::pow(size, static_cast<T>(n - low)) * sycl::pow(size, static_cast<T>(low));
  return n % 2 != 0 ? sycl::copysign(power, x) : power;
}

template <class T> T powr(T x, T y) {
  const bool undefined = x < 0 || __builtin_isnan(x) || __builtin_isnan(y) ||
                         (y == 0 && (x == 0 || __builtin_isinf(x))) || (x == 1 && __builtin_isinf(y));
  return undefined ? not_a_number<T> : sycl::pow(sycl::fabs(x), y);
}

template <class T> T rootn(T x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return not_a_number<T>;
  const T size = sycl::fabs(x);
  const T exponent = 1 / static_cast<T>(n);
  T root = sycl::pow(size, exponent);
  // The rounding error of `exponent` is visible when log(x) is large, so the root is corrected for it.
  const T exponent_error = sycl::fma(-exponent, static_cast<T>(n), T(1)) * exponent;
  if (root != 0 && __builtin_isfinite(root)) root = sycl::fma(root, exponent_error * sycl::log(size), root);
  return n % 2 != 0 ? sycl::copysign(root, x) : root;
}

} // namespace candor::detail::math

namespace sycl {

CANDOR_FOR_REALS(CANDOR_FORWARD_1, acospi)
CANDOR_FOR_REALS(CANDOR_FORWARD_1, asinpi)
CANDOR_FOR_REALS(CANDOR_FORWARD_1, atanpi)
CANDOR_FOR_REALS(CANDOR_FORWARD_1, cospi)
CANDOR_FOR_REALS(CANDOR_FORWARD_1, sinpi)
CANDOR_FOR_REALS(CANDOR_FORWARD_1, tanpi)
CANDOR_FOR_REALS(CANDOR_FORWARD_2, atan2pi)
CANDOR_FOR_REALS(CANDOR_FORWARD_2, maxmag)
CANDOR_FOR_REALS(CANDOR_FORWARD_2, minmag)
CANDOR_FOR_REALS(CANDOR_FORWARD_2, powr)
CANDOR_FOR_REALS(CANDOR_FORWARD_WITH_INT, pown)
CANDOR_FOR_REALS(CANDOR_FORWARD_WITH_INT, rootn)

} // namespace sycl

#undef CANDOR_LIBM_1
#undef CANDOR_LIBM_2
#undef CANDOR_FORWARD_1
#undef CANDOR_FORWARD_2
#undef CANDOR_FORWARD_WITH_INT
