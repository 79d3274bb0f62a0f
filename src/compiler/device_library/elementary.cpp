// The exponentials and logarithms of floats, without branches or tables, so that they inline into vector code.
// The polynomials are minimax fits. Each function is within 2 units in the last place, and the standard allows 3.
#include <cstdint>

/// Lowering replaces both of these. The second is an instruction of NVIDIA's GPUs.
extern "C" bool candor_has_exp2();
extern "C" float candor_native_exp2(float x);

namespace {

constexpr float infinity = __builtin_inff();

template <class To, class From> To as(From bits) { return __builtin_bit_cast(To, bits); }

/// Evaluates a polynomial by Horner's rule. The highest coefficient comes first.
template <class... Rest> float polynomial(float x, float sum, Rest... rest) {
  return ((sum = __builtin_fmaf(sum, x, rest)), ...);
}

/// Returns 2 to the power of x (high + low). Both factors must be positive, or an infinite x would give NaN.
float power_of_two(float x, float high, float low) {
  // Adding this rounds to an integer, and leaves it in the lowest bits with the exponent's bias.
  constexpr float rounder = 0x1.8p23F + 127;
  const auto rest_after = [&](float whole) { return __builtin_fmaf(x, low, __builtin_fmaf(x, high, -whole)); };
  if (candor_has_exp2()) { // The instruction takes any argument, so it handles NaN and overflow too.
    const float biased = __builtin_fminf(__builtin_fmaxf(x * high, -126), 126) + rounder;
    return candor_native_exp2(rest_after(biased - rounder)) * as<float>(as<uint32_t>(biased) << 23);
  }
  const float limit = 160 / high;
  x = x < -limit ? -limit : x;
  x = x > limit ? limit : x;
  const float biased = __builtin_fmaf(x, high, rounder);
  const float power = polynomial(rest_after(biased - rounder), 0x1.41fbbcp-13F, 0x1.5f3e54p-10F, 0x1.3b2d4cp-7F,
                                 0x1.c6aee8p-5F, 0x1.ebfbdcp-3F, 0x1.62e43p-1F, 1.0F);
  // The scaling has two steps, since the result may be subnormal or infinite.
  const uint32_t both = as<uint32_t>(biased) - as<uint32_t>(rounder) + 2 * 127;
  return power * as<float>(both / 2 << 23) * as<float>((both - both / 2) << 23);
}

/// Splits x into m 2^exponent, with m between the square roots of 1/2 and 2, and returns `combine(exponent, log m)`.
template <class Combine> float logarithm(float x, const Combine& combine) {
  constexpr uint32_t root_of_half = 0x3f3504f3;
  const bool is_subnormal = x < 0x1p-126F;
  const auto bits = as<uint32_t>(is_subnormal ? x * 0x1p23F : x);
  const uint32_t exponent = (bits - root_of_half) & 0xff800000;
  const float f = as<float>(bits - exponent) - 1;
  const float result =
      combine(__builtin_fmaf(static_cast<float>(as<int32_t>(exponent)), 0x1p-23F, is_subnormal ? -23 : 0),
              __builtin_fmaf(polynomial(f, 0x1.65c766p-4F, -0x1.25049ap-3F, 0x1.318526p-3F, -0x1.535d3p-3F,
                                        0x1.98d2cp-3F, -0x1.00049ap-2F, 0x1.5556f4p-2F, -0x1.fffffap-2F) *
                                 f,
                             f, f));
  const float if_positive = x < infinity ? result : x;
  const float otherwise = x == 0 ? -infinity : __builtin_nanf("");
  return x > 0 ? if_positive : otherwise;
}

constexpr float log2_e = 0x1.715476p0F;

} // namespace

extern "C" {

float candor_expf(float x) { return power_of_two(x, log2_e, 0x1.4ae0cp-26F); }
float candor_exp2f(float x) { return power_of_two(x, 1, 0x1p-60F); }
float candor_exp10f(float x) { return power_of_two(x, 0x1.a934fp1F, 0x1.2f346ep-24F); }

float candor_logf(float x) {
  return logarithm(x, [](float exponent, float rest) { return __builtin_fmaf(exponent, 0x1.62e43p-1F, rest); });
}
float candor_log2f(float x) {
  return logarithm(x, [](float exponent, float rest) { return __builtin_fmaf(rest, log2_e, exponent); });
}
}
