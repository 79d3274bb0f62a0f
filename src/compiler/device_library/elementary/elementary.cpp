// The math functions that lowering inlines into kernels, on every target with a fused multiply-add but SPIR-V.
//
// They use no tables, so that they vectorise on a CPU, and they branch only to skip work that is rarely needed. The
// file is compiled twice: once as it is, and once with CANDOR_FOR_NVIDIA. docs/floating-point.md has the errors.
#include "compiler/device_library/elementary/algebraic.hpp"
#include "compiler/device_library/elementary/special.hpp"
#include "compiler/device_library/elementary/trigonometric.hpp"

namespace candor::device_library {

#define CANDOR_EXPORT_UNARY(name)                                                                                      \
  float candor_##name##f(float x) { return elementary::name(x); }                                                      \
  double candor_##name(double x) { return elementary::name(x); }
#define CANDOR_EXPORT_BINARY(name)                                                                                     \
  float candor_##name##f(float x, float y) { return elementary::name(x, y); }                                          \
  double candor_##name(double x, double y) { return elementary::name(x, y); }

extern "C" {

CANDOR_EXPORT_UNARY(acos)
CANDOR_EXPORT_UNARY(asin)
CANDOR_EXPORT_UNARY(atan)
CANDOR_EXPORT_UNARY(cbrt)
CANDOR_EXPORT_UNARY(cos)
CANDOR_EXPORT_UNARY(cosh)
CANDOR_EXPORT_UNARY(erf)
CANDOR_EXPORT_UNARY(erfc)
CANDOR_EXPORT_UNARY(exp)
CANDOR_EXPORT_UNARY(exp10)
CANDOR_EXPORT_UNARY(exp2)
CANDOR_EXPORT_UNARY(expm1)
CANDOR_EXPORT_UNARY(lgamma)
CANDOR_EXPORT_UNARY(log)
CANDOR_EXPORT_UNARY(log10)
CANDOR_EXPORT_UNARY(log1p)
CANDOR_EXPORT_UNARY(log2)
CANDOR_EXPORT_UNARY(sin)
CANDOR_EXPORT_UNARY(sinh)
CANDOR_EXPORT_UNARY(tan)
CANDOR_EXPORT_UNARY(tanh)
CANDOR_EXPORT_BINARY(atan2)
CANDOR_EXPORT_BINARY(fmod)
CANDOR_EXPORT_BINARY(hypot)
CANDOR_EXPORT_BINARY(pow)

#ifdef CANDOR_FOR_NVIDIA

float candor_rsqrtf(float x) { return nvidia::full_rsqrt(x); }
double candor_rsqrt(double x) { return nvidia::full_rsqrt(x); }

// These serve -ffast-math and sycl::native.
float candor_approximate_cosf(float x) { return nvidia::cos(x); }
float candor_approximate_dividef(float x, float y) { return x * nvidia::inverse(y); }
float candor_approximate_exp10f(float x) { return nvidia::exp2(x * elementary::log2_10<float>.high); }
float candor_approximate_exp2f(float x) { return nvidia::exp2(x); }
float candor_approximate_expf(float x) { return nvidia::exp2(x * elementary::log2_e<float>.high); }
float candor_approximate_log10f(float x) { return nvidia::log2(x) * (1 / elementary::log2_10<float>.high); }
float candor_approximate_log2f(float x) { return nvidia::log2(x); }
float candor_approximate_logf(float x) { return nvidia::log2(x) * ln_2<float>; }
float candor_approximate_rsqrtf(float x) { return nvidia::rsqrt(x); }
float candor_approximate_sinf(float x) { return nvidia::sin(x); }
float candor_approximate_sqrtf(float x) { return nvidia::sqrt(x); }
float candor_approximate_tanf(float x) { return nvidia::sin(x) * nvidia::inverse(nvidia::cos(x)); }

float candor_approximate_powf(float x, float y) {
  const float of_size = nvidia::exp2(y * nvidia::log2(fabs(x)));
  // A negative base has a real power if the exponent is whole, and then the exponent's lowest bit is the sign.
  const float of_negative = rint(y) == y ? negate_if_odd(of_size, static_cast<int32_t>(y)) : not_a_number<float>;
  return x < 0 ? of_negative : y == 0 ? 1 : of_size;
}

#endif
}

} // namespace candor::device_library
