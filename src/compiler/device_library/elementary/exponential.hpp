// The exponentials, and the hyperbolic functions.
#pragma once

#include "compiler/device_library/elementary/primitives.hpp"

namespace candor::device_library::elementary {

template <class T>
constexpr Sum<T> log2_e{per_type<T>(0x1.715476p0F, 0x1.71547652b82fep0),
                        per_type<T>(0x1.4ae0cp-26F, 0x1.777d0ffda0d24p-56)};
template <class T>
constexpr Sum<T> log2_10{per_type<T>(0x1.a934fp1F, 0x1.a934f0979a371p1),
                         per_type<T>(0x1.2f346ep-24F, 0x1.7f2495fb7fa6dp-53)};
template <class T> constexpr Sum<T> log_2{ln_2<T>, per_type<T>(-0x1.05c61p-29F, 0x1.abc9e3b39803fp-56)};

/// Returns 2^x for x from -1/2 to 1/2.
template <class T> T small_power_of_two(T x) { return fma(polynomial(x, coefficients::exp2<T>), x, T(1)); }

/// Returns whether a number with about this binary logarithm is certain to be normal.
template <class T> bool is_far_from_limits(T exponent) { return fabs(exponent) < bias<T> - 4; }

/// Returns power 2^n, where `rounded` is n + `rounder`. The result must be normal.
template <class T> T scale_normal(T power, T rounded) {
  return as<T>(bits_of(power) + (bits_of(rounded) << fraction_bits<T>));
}

/// Does the same for a result that may be subnormal or infinite. `exponent` is its binary logarithm, within 2. If that
/// is far outside of the type's range or NaN, the other arguments do not matter.
template <class T> T scale_any(T power, T rounded, T exponent) {
  const Bits<T> both = bits_of(rounded) - bits_of(rounder<T>) + 2 * bias<T>;
  const T product = power * as<T>(both / 2 << fraction_bits<T>) * as<T>((both - both / 2) << fraction_bits<T>);
  if (fabs(exponent) < bias<T> + 2 * digits<T>) return product;
  return exponent < 0 ? 0 : exponent * infinity<T>;
}

/// Returns 2^(x factor + offset). Both parts of `factor` must be positive, or an infinite x would give NaN.
template <int offset = 0, class T> T power_of_two(T x, Sum<T> factor) {
  const auto rest_after = [&](T whole) {
    const T rest = fma(x, factor.high, -whole);
    return factor.low == 0 ? rest : fma(x, factor.low, rest);
  };
  if constexpr (is_float<T> && is_nvidia) { // The instruction takes any argument, so it handles NaN and overflow too.
    constexpr T biased_rounder = rounder<T> + bias<T> + offset;
    const T biased = fmin(fmax(x * factor.high, -125.0F), 126.0F) + biased_rounder;
    return nvidia::exp2(rest_after(biased - biased_rounder)) * as<T>(bits_of(biased) << fraction_bits<T>);
  }
  const T rounded = fma(x, factor.high, rounder<T> + offset);
  const T whole = rounded - (rounder<T> + offset);
  const T power = small_power_of_two(rest_after(whole));
  if (is_far_from_limits(whole)) [[likely]]
    return scale_normal(power, rounded);
  return scale_any(power, rounded, whole);
}

template <class T> T exp(T x) { return power_of_two(x, log2_e<T>); }
template <class T> T exp2(T x) { return power_of_two(x, Sum<T>{1, 0}); }
template <class T> T exp10(T x) { return power_of_two(x, log2_10<T>); }

/// Returns (e^x - 1) / 2, for an x whose exponential is a normal number or has just overflowed.
template <class T> T half_of_expm1(T x) {
  constexpr T biased_rounder = rounder<T> + bias<T> - 1;
  const T biased = fma(x, log2_e<T>.high, biased_rounder);
  const T whole = biased - biased_rounder;
  const T rest = fma(whole, -log_2<T>.low, fma(whole, -log_2<T>.high, x));
  const T small = fma(rest * polynomial(rest, coefficients::expm1<T>), rest, rest);
  const T half_power = as<T>(bits_of(biased) << fraction_bits<T>);
  return fma(half_power, small, half_power - T(0.5));
}

template <class T> T expm1(T x) {
  constexpr T highest = per_type<T>(89, 710);
  const T result = 2 * half_of_expm1(x < -digits<T> ? -digits<T> : x > highest ? highest : x);
  return fabs(x) < epsilon<T> / 2 ? x : result;
}

template <class T> T cosh(T x) {
  const T half = power_of_two<-1>(fabs(x), log2_e<T>);
  return half < 1 / epsilon<T> ? fma(inverse(half), T(0.25), half) : half;
}

/// Returns x + x^3 P(x^2). It keeps the sign of a zero only if P(0) is positive.
template <class T, std::size_t count> T odd_polynomial(T x, const T (&terms)[count]) {
  const T square = x * x;
  return fma(polynomial(square, terms) * square, x, x);
}

template <class T> T sinh(T x) {
  if (fabs(x) < 1) return odd_polynomial(x, coefficients::sinh<T>);
  const T half = power_of_two<-1>(fabs(x), log2_e<T>);
  return copysign(half < 1 / epsilon<T> ? fma(inverse(half), T(-0.25), half) : half, x);
}

template <class T> T tanh(T x) {
  const T size = fabs(x);
  if constexpr (is_float<T> && is_nvidia) {
    const T large = fma(inverse(nvidia::exp2(size * (2 * log2_e<T>.high)) + 1), -2.0F, 1.0F);
    return copysign(size < 0.6F ? odd_polynomial(size, coefficients::tanh<T>) : large, x);
  }
  constexpr T saturated = per_type<T>(10, 20);
  const T half = half_of_expm1(2 * (size > saturated ? saturated : size));
  return copysign(quotient(half, half + 1), x);
}

} // namespace candor::device_library::elementary
