// Roots and remainders.
#pragma once

#include "compiler/device_library/elementary/primitives.hpp"

namespace candor::device_library::elementary {

/// Returns the inverse cube root of a positive, normal number, to half of the type's precision or more.
template <class T> T inverse_cube_root(T x) {
  if constexpr (is_float<T> && is_nvidia) return nvidia::exp2(nvidia::log2(x) * (-1.0F / 3));
  // The bits of a number are roughly its logarithm, so dividing them by -3 gives the root within 4%.
  const auto third = static_cast<int32_t>(static_cast<float>(static_cast<int32_t>(high_word(x))) * (1.0F / 3));
  T estimate = as<T>(Bits<T>((is_float<T> ? 0x54a22000 : 0x553ee800) - third) << (sign_bit<T> - 31));
  // Four terms of the series of (1 - e)^(-1/3) raise the error to the fourth power. For a double, two more square it.
  const auto error = [&] { return fma(-x * estimate, estimate * estimate, T(1)); };
  const T e = error();
  estimate = fma(estimate * e, fma(fma(e, T(14) / 81, T(2) / 9), e, T(1) / 3), estimate);
  return is_float<T> ? estimate : fma(estimate * (T(1) / 3), error(), estimate);
}

/// Returns the cube root of a positive, finite number that is not tiny. The root of a cube is exact.
template <class T> T cube_root(T x) {
  const T estimate = inverse_cube_root(x);
  const T square = estimate * estimate;
  const T rough = x * square;
  return fma(fma(-rough * rough, rough, x), square * (T(1) / 3), rough);
}

template <class T> T cbrt(T x) {
  if (is_nvidia && is_between(fabs(x), 0x1p-60, infinity<T>)) [[likely]]
    return copysign(cube_root(fabs(x)), x);
  // A tiny argument is scaled, so that the residual of Newton's step is a normal number.
  const bool is_tiny = fabs(x) < T(0x1p-60);
  const T better = cube_root(is_tiny ? fabs(x) * T(0x1p120) : fabs(x));
  const T unscaled = as<T>(bits_of(better) - (is_tiny ? Bits<T>(40) << fraction_bits<T> : 0));
  // Zeros and infinities are their own roots.
  return x + x != x ? copysign(unscaled, x) : x;
}

template <class T> T hypot(T x, T y) {
  const T square = fma(x, x, y * y);
  const T result = root(square);
  if (!is_between(square, min<T> / epsilon<T>, infinity<T>)) [[unlikely]]
    return fallback::hypot(x, y);
  return result;
}

/// The estimated quotient is the true one, or one more. In both cases the rest is exact, since it is no larger than the
/// divisor, and is a multiple of the divisor's last place.
template <class T> T fmod(T x, T y) {
  constexpr T limit = 1 / (32 * epsilon<T>);
  const T dividend = fabs(x);
  const T divisor = fabs(y);
  // The inverse is a little too large, so that the estimate is never too small.
  const T factor = inverse(divisor) * (is_between(divisor, 0x1p-120, 0x1p120) ? 1 + 4 * epsilon<T> : not_a_number<T>);
  const T estimate = fma(dividend, factor, T(-0.5)) + rounder<T> - rounder<T>;
  const T rest = fma(-estimate, divisor, dividend);
  const T result = copysign(rest + (rest < 0 ? divisor : 0), x);
  if (!(estimate < limit)) [[unlikely]]
    return fallback::fmod(x, y);
  return result;
}

} // namespace candor::device_library::elementary
