// The logarithms and the power function.
#pragma once

#include "compiler/device_library/elementary/exponential.hpp"

namespace candor::device_library::elementary {

/// The number (1 + fraction) 2^exponent, where 1 + fraction lies between the square roots of 1/2 and 2.
template <class T> struct Normalized {
  T fraction;
  T exponent;
};

/// The exponent's bits become the lowest bits of this number, and `exponent_origin` is the result for an exponent of 0.
template <class T> constexpr T whole_numbers = 1 / epsilon<T>;
template <class T> constexpr T exponent_origin = whole_numbers<T> + bias<T>;

/// Splits a positive, normal number.
template <class T> Normalized<T> normalize(T x, T origin = exponent_origin<T>) {
  constexpr Bits<T> root_of_half = is_float<T> ? 0x3f3504f3 : 0x3fe6a09e00000000;
  constexpr Bits<T> fraction_mask = (Bits<T>(1) << fraction_bits<T>)-1;
  const Bits<T> moved = bits_of(x) + (bits_of(T(1)) - root_of_half);
  return {as<T>((moved & fraction_mask) + root_of_half) - 1,
          as<T>(bits_of(whole_numbers<T>) | moved >> fraction_bits<T>) - origin};
}

/// Splits any number. For zero, a negative number, infinity or NaN, the exponent is the logarithm.
template <class T> Normalized<T> normalize_any(T x) {
  T origin = exponent_origin<T>;
  if (!is_between(x, min<T>, infinity<T>)) [[unlikely]] {
    origin = x > 0 ? (x < 1 ? origin + fraction_bits<T> : -x) : x == 0 ? infinity<T> : not_a_number<T>;
    x /= epsilon<T>;
  }
  return normalize(x, origin);
}

/// Returns log(1 + f) for the fraction of a normalized number.
template <class T> T log_of_fraction(T f) {
  if constexpr (is_float<T>) {
    return fma(polynomial(f, coefficients::log1p<T>) * f, f, f);
  } else { // The logarithm is 2 atanh s. Writing 2s as f - sf confines the error of s to a small term.
    const T s = rough_quotient(f, f + 2);
    const T square = s * s;
    return fma(s, fma(polynomial(square, coefficients::atanh<T>), 2 * square, -f), f);
  }
}

template <class T> T log_of(Normalized<T> x) { return fma(x.exponent, ln_2<T>, log_of_fraction(x.fraction)); }

template <class T> T log(T x) { return log_of(normalize_any(x)); }

template <class T> T log2(T x) {
  const auto [fraction, exponent] = normalize_any(x);
  return fma(log_of_fraction(fraction), log2_e<T>.high, exponent);
}

template <class T> T log10(T x) {
  // Both parts are positive, or an infinite exponent would give NaN.
  constexpr Sum<T> log10_2{per_type<T>(0x1.344134p-2F, 0x1.34413509f79fep-2),
                           per_type<T>(0x1.09f79ep-26F, 0x1.e623e2566b02dp-55)};
  constexpr T log10_e = 0.43429448190325182765;
  const auto [fraction, exponent] = normalize_any(x);
  return fma(exponent, log10_2.high, fma(log_of_fraction(fraction), log10_e, exponent * log10_2.low));
}

template <class T> T log1p(T x) {
  const T sum = x + 1;
  // The logarithm's slope turns the rounding error of the sum into a correction.
  const T correction = sum < 1 / epsilon<T> ? rough_quotient(x - (sum - 1), sum) : 0;
  const auto [fraction, exponent] = normalize(sum);
  const T result = fma(exponent, log_2<T>.high, log_of_fraction(fraction) + fma(exponent, log_2<T>.low, correction));
  if (sum > 0 && sum < infinity<T> && x != 0) [[likely]]
    return result;
  return sum == 0 ? -infinity<T> : sum < 0 ? not_a_number<T> : x;
}

template <class T> struct PreciseLogarithm : Sum<T> {
  /// This has at least 20 bits of the sum, which is enough to choose a power's exponent. For a double, it is ready long
  /// before `low` is.
  T estimate;
};

/// Returns the binary logarithm, with 5 bits more than a float or 10 more than a double. It is NaN for 0 and infinity.
template <class T> PreciseLogarithm<T> precise_log2(T x) {
  const auto [f, exponent] = normalize_any(x);
  // The logarithm is 2 atanh s, with s = f / (2 + f). The remainder of that division is f - 2s - sf.
  const T inverse_of_sum = inverse(f + 2);
  const T s = f * inverse_of_sum;
  const T s_low = fma(-s, f, fma(s, T(-2), f)) * inverse_of_sum;
  const T square = s * s;
  const T cube = square * s;
  const T fifth = cube * square;
  Sum<T> atanh{s, 0};
  if constexpr (is_float<T>) {
    atanh.low = fma(square, fma(polynomial(square, coefficients::atanh<T>), s, s_low), s_low);
  } else { // Here the term s^3 / 3 needs two numbers too.
    constexpr Sum<T> third{0x1.5555555555555p-2, 0x1.5555555555555p-56};
    const T cube_low = fma(fma(s, s, -square), s, fma(square, s, -cube));
    atanh.high = fma(cube, third.high, s);
    const T from_s_low = fma(fma(square, square, square), s_low, s_low);
    const T from_cube = fma(cube, third.low, fma(cube_low, third.high, fma(cube, third.high, s - atanh.high)));
    atanh.low = fma(fifth, polynomial(square, coefficients::atanh_tail<T>), from_cube + from_s_low);
  }
  constexpr Sum<T> factor{2 * log2_e<T>.high, 2 * log2_e<T>.low};
  const T high = fma(atanh.high, factor.high, exponent);
  const T low = fma(atanh.low, factor.high, fma(atanh.high, factor.low, fma(atanh.high, factor.high, exponent - high)));
  // The estimate adds the term s^5 / 5 to `high`. Taking 0.2037 for 1/5 makes up for most of the later terms.
  if constexpr (!is_float<T>) return {{high, low}, fma(fifth, 0.2037 * factor.high, high)};
  const T sum = high + low;
  return {{sum, low - (sum - high)}, sum};
}

/// Returns x^y for any arguments. `of_size` is |x|^y if neither is zero or infinite.
template <class T> T special_power(T x, T y, T of_size) {
  const T size = fabs(x);
  const bool is_whole = rint(y) == y;
  const bool is_odd = is_whole && rint(y / 2) != y / 2;
  const bool is_extreme = size == 0 || size == infinity<T> || fabs(y) == infinity<T>;
  T result = is_whole || x > 0 ? of_size : not_a_number<T>;
  if (is_extreme) result = (size > 1) == (y > 0) ? infinity<T> : 0;
  if (isnan(x) || isnan(y)) result = not_a_number<T>;
  if (y == 0 || x == 1 || (x == -1 && is_whole)) result = 1;
  return is_odd ? copysign(result, x) : result;
}

template <class T> T pow(T x, T y) {
  const PreciseLogarithm<T> binary = precise_log2(fabs(x));
  const T rounded = fma(y, binary.estimate, rounder<T>);
  const T whole = rounded - rounder<T>;
  const T power = small_power_of_two(fma(y, binary.low, fma(y, binary.high, -whole)));
  if (x > 0 && is_far_from_limits(whole)) [[likely]]
    return scale_normal(power, rounded);
  return special_power(x, y, scale_any(power, rounded, whole));
}

} // namespace candor::device_library::elementary
