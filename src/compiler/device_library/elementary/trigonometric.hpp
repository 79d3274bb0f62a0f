// The trigonometric functions and their inverses.
#pragma once

#include "compiler/device_library/elementary/exponential.hpp"

namespace candor::device_library::elementary {

/// The sine and the cosine of what remains of an angle after a whole number of quarter turns.
template <class T> struct ReducedAngle {
  /// Up to this size, three parts of pi / 2 leave the rest precise.
  static constexpr T limit = per_type<T>(0x1p15F, 0x1p30);

  explicit ReducedAngle(T x) {
    const T rounded = fma(x, T(2 / pi<double>), rounder<T>);
    const T turns = rounded - rounder<T>;
    quarters = bits_of(rounded);
    // All parts are positive, and 0 is added to the cube. Both keep the sign of a zero.
    T rest = fma(turns, -per_type<T>(0x1.921fb4p0F, 0x1.921fb54442d18p0), x);
    rest = fma(turns, -per_type<T>(0x1.4442dp-24F, 0x1.1a62633145c06p-54), rest);
    rest = fma(turns, -per_type<T>(0x1.846988p-48F, 0x1.c1cd129024e08p-107), rest);
    const T square = rest * rest;
    sine = fma(polynomial(square, coefficients::sin<T>), fma(square, rest, T(0)), rest);
    cosine = fma(fma(polynomial(square, coefficients::cos<T>), square, T(-0.5)), square, T(1));
  }

  /// Returns the sine of the whole angle plus `more` quarter turns.
  T sine_after(unsigned more) const {
    return negate_if_odd((quarters + more) % 2 == 0 ? sine : cosine, (quarters + more) / 2);
  }

  Bits<T> quarters; ///< Only the lowest two bits count.
  T sine;
  T cosine;
};

template <class T> T sin(T x) {
  const T result = ReducedAngle(x).sine_after(0);
  if (fabs(x) >= ReducedAngle<T>::limit) [[unlikely]]
    return fallback::sin(x);
  return result;
}

template <class T> T cos(T x) {
  const T result = ReducedAngle(x).sine_after(1);
  if (fabs(x) >= ReducedAngle<T>::limit) [[unlikely]]
    return fallback::cos(x);
  return result;
}

template <class T> T tan(T x) {
  const ReducedAngle angle(x);
  const bool is_even = angle.quarters % 2 == 0;
  const T result = rough_quotient(is_even ? angle.sine : -angle.cosine, is_even ? angle.cosine : angle.sine);
  if (fabs(x) >= ReducedAngle<T>::limit) [[unlikely]]
    return fallback::tan(x);
  return result;
}

/// Returns the arcsine of |x| if that is at most 1/2, and otherwise half of its arccosine.
template <class T> T arc_of(T x) {
  const bool is_small = fabs(x) <= T(0.5);
  const T square = is_small ? x * x : fma(fabs(x), T(-0.5), T(0.5));
  const T sine = is_small ? fabs(x) : root(square);
  return fma(polynomial(square, coefficients::asin<T>) * square, sine, sine);
}

template <class T> T asin(T x) {
  const T arc = arc_of(x);
  return copysign(fabs(x) <= T(0.5) ? arc : fma(arc, T(-2), pi<T> / 2), x);
}

template <class T> T acos(T x) {
  const T arc = copysign(arc_of(x), x);
  return fabs(x) <= T(0.5) ? pi<T> / 2 - arc : fma(arc, T(2), x < 0 ? pi<T> : 0);
}

template <class T> T atan(T x) {
  constexpr T saturated = 4 / epsilon<T>;
  const T size = fabs(x);
  const T angle = odd_polynomial(size > 1 ? inverse(fmin(size, saturated)) : size, coefficients::atan<T>);
  return copysign(size > 1 ? pi<T> / 2 - angle : angle, x);
}

template <class T> T atan2(T y, T x) {
  const bool is_steep = fabs(y) > fabs(x);
  const T smaller = fabs(is_steep ? x : y);
  const T larger = fabs(is_steep ? y : x);
  T slope = rough_quotient(smaller, larger);
  if (!is_between(larger, 0x1p-120, 0x1p120)) [[unlikely]]
    slope = smaller != larger ? smaller / larger : larger == 0 ? 0 : 1;
  T angle = odd_polynomial(slope, coefficients::atan<T>);
  if (is_steep) angle = pi<T> / 2 - angle;
  return copysign(__builtin_signbit(x) ? pi<T> - angle : angle, y);
}

} // namespace candor::device_library::elementary
