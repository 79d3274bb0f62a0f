// libm as overloads for `float` and `double`, and the constants of both types, for the templates of the device library.
#pragma once

namespace candor::device_library {

#define CANDOR_OVERLOAD(f, name, parameters, ...)                                                                      \
  inline auto name parameters { return __builtin_##name##f(__VA_ARGS__); }
#define CANDOR_UNARY(name) CANDOR_OVERLOAD(f, name, (float x), x) CANDOR_OVERLOAD(, name, (double x), x)
#define CANDOR_BINARY(name, FloatSecond, DoubleSecond)                                                                 \
  CANDOR_OVERLOAD(f, name, (float x, FloatSecond y), x, y)                                                             \
  CANDOR_OVERLOAD(, name, (double x, DoubleSecond y), x, y)

CANDOR_UNARY(asinh)
CANDOR_UNARY(cos)
CANDOR_UNARY(cosh)
CANDOR_UNARY(exp)
CANDOR_UNARY(fabs)
CANDOR_UNARY(lgamma)
CANDOR_UNARY(log)
CANDOR_UNARY(log1p)
CANDOR_UNARY(rint)
CANDOR_UNARY(sin)
CANDOR_UNARY(sinh)
CANDOR_UNARY(sqrt)
CANDOR_UNARY(tan)
CANDOR_UNARY(tanh)
CANDOR_BINARY(atan2, float, double)
CANDOR_BINARY(copysign, float, double)
CANDOR_BINARY(fmax, float, double)
CANDOR_BINARY(fmin, float, double)
CANDOR_BINARY(frexp, int*, int*)
CANDOR_BINARY(hypot, float, double)
CANDOR_BINARY(ldexp, int, int)
CANDOR_OVERLOAD(f, fma, (float a, float b, float c), a, b, c)
CANDOR_OVERLOAD(, fma, (double a, double b, double c), a, b, c)

template <class T> bool isnan(T x) { return __builtin_isnan(x); }
template <class T> bool isinf(T x) { return __builtin_isinf(x); }
template <class T> bool isfinite(T x) { return __builtin_isfinite(x); }

template <class T> constexpr int digits = sizeof(T) == 4 ? __FLT_MANT_DIG__ : __DBL_MANT_DIG__;
template <class T> constexpr int bias = sizeof(T) == 4 ? __FLT_MAX_EXP__ - 1 : __DBL_MAX_EXP__ - 1;
template <class T> constexpr T infinity = __builtin_inff();
template <class T> constexpr T not_a_number = __builtin_nanf("");
template <class T> constexpr T max = sizeof(T) == 4 ? __FLT_MAX__ : __DBL_MAX__;
template <class T> constexpr T min = sizeof(T) == 4 ? __FLT_MIN__ : __DBL_MIN__;
template <class T> constexpr T epsilon = sizeof(T) == 4 ? __FLT_EPSILON__ : __DBL_EPSILON__;
template <class T> constexpr T pi = 3.14159265358979323846;
template <class T> constexpr T ln_2 = 0.69314718055994530942;

} // namespace candor::device_library
