// The error functions and the logarithm of the gamma function.
#pragma once

#include "compiler/device_library/elementary/logarithm.hpp"

namespace candor::device_library::elementary {

/// Returns erf x for |x| up to 1.
template <class T> T small_erf(T x) { return fma(polynomial(x * x, coefficients::erf<T>), x, x); }

template <class T> T erf(T x) {
  if (!(fabs(x) > 1)) return small_erf(x);
  constexpr T saturated = per_type<T>(4, 6);
  const T exponent = polynomial((fabs(x) > saturated ? saturated : fabs(x)) - 2, coefficients::erf_tail<T>);
  if constexpr (is_float<T> && is_nvidia) return copysign(1 - nvidia::exp2(exponent), x);
  const T rounded = exponent + rounder<T>;
  return copysign(1 - scale_normal(small_power_of_two(exponent - (rounded - rounder<T>)), rounded), x);
}

template <class T> T erfc(T x) {
  if (!(fabs(x) > T(0.5))) return 1 - small_erf(x);
  constexpr T vanished = per_type<T>(10.15F, 27.3);
  const T size = fabs(x) > vanished ? vanished : fabs(x);
  const T inverse_of_sum = inverse(size + 3);
  const T scaled = polynomial((size - 3) * inverse_of_sum, coefficients::erfc<T>) * inverse_of_sum;
  // The exponential would magnify the rounding error of the square, so that is taken out of the other factor.
  const T square = size * size;
  const T result = fma(fma(-size, size, square), scaled, scaled) * exp(-square);
  return x < 0 ? 2 - result : result;
}

template <class T> T lgamma(T x) {
  if (!is_between(x, min<T>, infinity<T>)) [[unlikely]]
    return fallback::lgamma(x);
  const T logarithm = log_of(normalize(x < 1 || x >= 3 ? x : x < 2 ? 1 : x - 1));
  if (x >= 3) {
    constexpr T log_root_of_2_pi = 0.91893853320467274178;
    const T small = inverse(x < 0x1p60 ? x : T(0x1p60));
    return fma(x - T(0.5), logarithm - 1,
               fma(polynomial(small * small, coefficients::stirling<T>), small, log_root_of_2_pi - T(0.5)));
  }
  // This is lgamma(1 + fraction), from which gamma(x + 1) = x gamma(x) leads one step up or down.
  const T fraction = x - (x < 1 ? 0 : x < 2 ? 1 : 2);
  return fma(fraction * (fraction - 1), polynomial(fraction - T(0.5), coefficients::lgamma<T>),
             x < 1 ? -logarithm : logarithm);
}

} // namespace candor::device_library::elementary
