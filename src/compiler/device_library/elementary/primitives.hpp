// The operations from which the elementary functions are built.
#pragma once

#include "compiler/device_library/elementary/coefficients.hpp"
#include "compiler/device_library/reals.hpp"

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace candor::device_library {

#ifdef CANDOR_FOR_NVIDIA
inline constexpr bool is_nvidia = true;
#else
inline constexpr bool is_nvidia = false;
#endif

/// The instructions of NVIDIA's special function units. They flush subnormals to zero.
namespace nvidia {
[[gnu::const]] float exp2(float) asm("llvm.nvvm.ex2.approx.ftz.f32");
[[gnu::const]] float log2(float) asm("llvm.nvvm.lg2.approx.ftz.f");
[[gnu::const]] float sin(float) asm("llvm.nvvm.sin.approx.ftz.f");
[[gnu::const]] float cos(float) asm("llvm.nvvm.cos.approx.ftz.f");
[[gnu::const]] float sqrt(float) asm("llvm.nvvm.sqrt.approx.ftz.f");
[[gnu::const]] float rsqrt(float) asm("llvm.nvvm.rsqrt.approx.ftz.f");
[[gnu::const]] float inverse(float) asm("llvm.nvvm.rcp.approx.ftz.f");
// This one gives about 20 bits.
[[gnu::const]] double inverse(double) asm("llvm.nvvm.rcp.approx.ftz.d");
// These two take subnormals too, and are within 2 units in the last place.
[[gnu::const]] float full_rsqrt(float) asm("llvm.nvvm.rsqrt.approx.f");
[[gnu::const]] double full_rsqrt(double) asm("llvm.nvvm.rsqrt.approx.d");
} // namespace nvidia

/// The functions of the target's own library, for the rare arguments that need a long algorithm.
namespace fallback {
#define CANDOR_FALLBACK(name, ...)                                                                                     \
  [[gnu::const]] float name(float __VA_OPT__(, float)) asm("candor_fallback_" #name "f");                              \
  [[gnu::const]] double name(double __VA_OPT__(, double)) asm("candor_fallback_" #name);
CANDOR_FALLBACK(cos)
CANDOR_FALLBACK(fmod, binary)
CANDOR_FALLBACK(hypot, binary)
CANDOR_FALLBACK(lgamma)
CANDOR_FALLBACK(sin)
CANDOR_FALLBACK(tan)
#undef CANDOR_FALLBACK
} // namespace fallback

template <class T> constexpr bool is_float = sizeof(T) == 4;
template <class T> using Bits = std::conditional_t<is_float<T>, uint32_t, uint64_t>;
template <class T> constexpr int fraction_bits = digits<T> - 1;
template <class T> constexpr int sign_bit = 8 * sizeof(T) - 1;

template <class To, class From> constexpr To as(From bits) { return __builtin_bit_cast(To, bits); }
template <class T> constexpr Bits<T> bits_of(T x) { return as<Bits<T>>(x); }

/// Returns the one of two constants that is meant for the type.
template <class T> constexpr T per_type(float narrow, double wide) { return is_float<T> ? narrow : wide; }

/// A number as the sum of two, which has twice the precision.
template <class T> struct Sum {
  T high;
  T low;
};

/// Adding this to a small number rounds it to an integer, and leaves that in the lowest bits.
template <class T> constexpr T rounder = per_type<T>(0x1.8p23F, 0x1.8p52);

/// Returns the highest 32 bits. GPUs compare those faster than doubles.
template <class T> constexpr uint32_t high_word(T x) { return bits_of(x) >> (sign_bit<T> - 31); }

/// Returns whether `low <= x < high`, for positive bounds whose lowest 32 bits as a double are zero.
template <class T> bool is_between(T x, std::type_identity_t<T> low, std::type_identity_t<T> high) {
  if constexpr (is_nvidia) return high_word(x) - high_word(low) < high_word(high) - high_word(low);
  return bits_of(x) - bits_of(low) < bits_of(high) - bits_of(low);
}

/// Returns `x`, negated if the lowest bit of `flag` is set.
template <class T> T negate_if_odd(T x, Bits<T> flag) { return as<T>(bits_of(x) ^ flag << sign_bit<T>); }

/// Evaluates a polynomial by Horner's rule, with every `step`th coefficient from `first` up to `end`.
template <class T> T horner(T x, const T* first, const T* end, std::ptrdiff_t step) {
  T sum = *first;
#pragma clang loop unroll(full)
  for (std::ptrdiff_t i = step; i < end - first; i += step) sum = fma(sum, x, first[i]);
  return sum;
}

/// A CPU would be idle during one long chain of operations, so there the odd and the even terms are summed separately.
/// The constant term comes last in any case, since its rounding matters most.
template <class T, std::size_t count> T polynomial(T x, const T (&terms)[count]) {
  if constexpr (is_nvidia || count < 7) return horner(x, terms, terms + count, 1);
  const T* const constant = terms + count - 1;
  const T odd = horner(x * x, terms + count % 2, constant, 2);
  const T even = horner(x * x, terms + 1 - count % 2, constant, 2);
  return fma(fma(even, x, odd), x, *constant);
}

/// Returns 1 / x within one unit in the last place. Both numbers must be normal.
template <class T> T inverse(T x) {
  if constexpr (!is_nvidia) {
    return 1 / x;
  } else if constexpr (is_float<T>) {
    return nvidia::inverse(x);
  } else {
    const T estimate = nvidia::inverse(x);
    const T error = fma(-x, estimate, 1.0);
    return fma(fma(error, error, error), estimate, estimate);
  }
}

/// Returns a / b within two units in the last place, for a `b` that `inverse` takes.
template <class T> T rough_quotient(T a, T b) { return is_nvidia ? a * inverse(b) : a / b; }

/// Does the same within one unit.
template <class T> T quotient(T a, T b) {
  if constexpr (!is_nvidia) return a / b;
  const T rough = rough_quotient(a, b);
  return fma(fma(-b, rough, a), inverse(b), rough);
}

/// Returns the square root of a normal number or zero, within one unit in the last place.
template <class T> T root(T x) {
  if constexpr (is_nvidia && is_float<T>) return nvidia::sqrt(x);
  return sqrt(x);
}

} // namespace candor::device_library
