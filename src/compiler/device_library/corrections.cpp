// The math functions that libclc or an OpenCL driver gets wrong for some arguments. Lowering substitutes these for the
// calls on every device but the built-in CPU. A call of libm in this file reaches the device's own function.
#include "reals.hpp"

#include <climits>
#include <cstdint>

namespace candor::device_library {
namespace {

/// Returns `result`, or `x` if that is a zero. libclc's functions lose the sign of a zero.
double keeping_zero(double x, double result) { return x == 0 ? x : result; }

/// Returns 2 to the power of `exponent`, which must be a normal number.
template <class T> T power_of_two(int exponent) {
  if constexpr (sizeof(T) == 4)
    return __builtin_bit_cast(T, static_cast<uint32_t>(exponent + bias<T>) << (digits<T> - 1));
  else
    return __builtin_bit_cast(T, static_cast<uint64_t>(exponent + bias<T>) << (digits<T> - 1));
}

int clamp(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

/// Returns x 2^n, computed as three products. The last product takes as much of `n` as it can, so only that one can
/// round to a subnormal result.
template <class T> T scale(T x, int n) {
  const int last = clamp(n, 1 - bias<T>, bias<T>);
  const int second = clamp(n - last, 1 - bias<T>, bias<T>);
  const int first = clamp(n - last - second, 1 - bias<T>, bias<T>);
  return x * power_of_two<T>(first) * power_of_two<T>(second) * power_of_two<T>(last);
}

template <class T> struct Division {
  T rest;
  uint32_t quotient; ///< This has only the lowest bits of the quotient.
};

/// Divides |x| by |y| exactly, by long division. Each step produces nearly a whole significand of the quotient.
template <class T> Division<T> divide(T x, T y) {
  if (!isfinite(x) || !(fabs(y) > 0)) return {not_a_number<T>, 0};
  if (fabs(x) < fabs(y)) return {fabs(x), 0};
  int x_exponent = 0;
  int y_exponent = 0;
  T rest = frexp(fabs(x), &x_exponent);
  const T divisor = frexp(fabs(y), &y_exponent);
  const T inverse = 1 / divisor;
  uint64_t quotient = 0;
  int bits_left = x_exponent - y_exponent;
  do {
    const int bits = clamp(bits_left, 0, digits<T> - 5);
    rest *= power_of_two<T>(bits);
    const T estimate = rint(rest * inverse); // The estimate is right, or too large by 1.
    rest = fma(-estimate, divisor, rest);
    quotient = (quotient << bits) + static_cast<int64_t>(estimate) - (rest < 0 ? 1 : 0);
    if (rest < 0) rest += divisor;
    bits_left -= bits;
  } while (bits_left > 0);
  return {scale(rest, y_exponent), static_cast<uint32_t>(quotient)};
}

template <class T> T truncated_remainder(T x, T y) { return copysign(divide(x, y).rest, x); }

template <class T> T nearest_remainder(T x, T y, int& quotient) {
  const auto [rest, below] = divide(x, y);
  const T excess = fabs(y) - rest;
  const bool rounds_up = excess < rest || (excess == rest && below % 2 != 0);
  const auto low_bits = static_cast<int>((below + (rounds_up ? 1 : 0)) % 128);
  quotient = (x < 0) == (y < 0) ? low_bits : -low_bits;
  return (rounds_up ? -excess : rest) * copysign(T(1), x);
}

/// OpenCL's FP_ILOGBNAN differs from the host's, which is the one that a program sees.
constexpr int exponent_of_nan = INT_MIN;

} // namespace

#define CANDOR_FOR_BOTH_TYPES(T, f)                                                                                    \
  T candor_corrected_ldexp##f(T x, int n) { return scale(x, n); }                                                      \
  T candor_corrected_fmod##f(T x, T y) { return truncated_remainder(x, y); }                                           \
  T candor_corrected_remquo##f(T x, T y, int* quotient) { return nearest_remainder(x, y, *quotient); }                 \
  T candor_corrected_remainder##f(T x, T y) {                                                                          \
    int unused = 0;                                                                                                    \
    return nearest_remainder(x, y, unused);                                                                            \
  }                                                                                                                    \
  int candor_corrected_ilogb##f(T x) { return isnan(x) ? exponent_of_nan : __builtin_ilogb##f(x); }                    \
  /* PoCL's log1p loses the smallest subnormal. */                                                                     \
  T candor_corrected_log1p##f(T x) { return fabs(x) < min<T> ? x : log1p(x); }                                         \
  /* Near zero and at infinity, the function is the same on both sides. libclc's is wrong on the left. PoCL's */       \
  /* overflows too early, where the first term of Stirling's series is enough. */                                      \
  T candor_corrected_lgamma##f(T x) {                                                                                  \
    return x > T(0x1p100) ? x * (log(x) - 1) : lgamma(fabs(x) < epsilon<T> || isinf(x) ? fabs(x) : x);                 \
  }

extern "C" {

CANDOR_FOR_BOTH_TYPES(float, f)
CANDOR_FOR_BOTH_TYPES(double, )

double candor_corrected_asin(double x) { return keeping_zero(x, __builtin_asin(x)); }
double candor_corrected_atan(double x) { return keeping_zero(x, __builtin_atan(x)); }
double candor_corrected_erf(double x) { return keeping_zero(x, __builtin_erf(x)); }
double candor_corrected_expm1(double x) { return keeping_zero(x, __builtin_expm1(x)); }
double candor_corrected_sin(double x) { return keeping_zero(x, sin(x)); }
double candor_corrected_tan(double x) { return keeping_zero(x, tan(x)); }

/// An exponent of 2^64 or more is even, and gives the same result as an infinite one. In libclc, its product with log x
/// would overflow.
double candor_corrected_pow(double x, double y) {
  return __builtin_pow(x, fabs(y) >= 0x1p64 ? y * infinity<double> : y);
}

/// libclc's `erfc` returns zero where the result is subnormal. There, five terms of the asymptotic series are accurate.
float candor_corrected_erfcf(float x) {
  if (!(x > 9 && x < 11)) return __builtin_erfcf(x);
  constexpr float inverse_root_of_pi = 0.564189583547756287F;
  const float square = x * x;
  const float t = 0.5F / square;
  const float series = 1 - t * (1 - 3 * t * (1 - 5 * t * (1 - 7 * t)));
  const float root_of_decay = exp(-square / 2);
  return inverse_root_of_pi / x * series * (1 - fma(x, x, -square)) * root_of_decay * root_of_decay;
}
}

} // namespace candor::device_library
