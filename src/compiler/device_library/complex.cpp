// What <complex> expects of the compiler's runtime and of libm. Infinities, NaN and signed zeros follow Annex G of the
// C standard, and no intermediate value overflows or vanishes unless the result does.
#include "reals.hpp"

namespace candor::device_library {

template <class T> struct Complex {
  T re;
  T im;

  bool is_nan() const { return isnan(re) && isnan(im); }
  bool is_infinite() const { return isinf(re) || isinf(im); }
  bool is_finite() const { return isfinite(re) && isfinite(im); }
  T larger_part() const { return fmax(fabs(re), fabs(im)); }
  Complex times(T factor) const { return {re * factor, im * factor}; }
  Complex times(Complex w) const { return {re * w.re - im * w.im, re * w.im + im * w.re}; }
  Complex conjugate() const { return {re, -im}; }
  Complex times_i() const { return {-im, re}; }
  Complex over_i() const { return {im, -re}; }

  /// Returns the direction of an infinite number. For any other number, it replaces each NaN by zero.
  Complex direction() const {
    const auto part = [this](T x) { return is_infinite() || isnan(x) ? copysign(T(isinf(x) ? 1 : 0), x) : x; };
    return {part(re), part(im)};
  }
};

/// The compiler multiplies in place, and calls this only if both parts of its product are NaN.
template <class T> Complex<T> multiply(Complex<T> z, Complex<T> w) {
  const Complex<T> product = z.times(w);
  const bool is_infinite = z.is_infinite() || w.is_infinite() || isinf(z.larger_part() * w.larger_part());
  if (!product.is_nan() || !is_infinite) return product;
  return z.direction().times(w.direction()).times(infinity<T>);
}

/// Returns a b + c d, accurately even where the products cancel.
template <class T> T sum_of_products(T a, T b, T c, T d) {
  const T rounded = c * d;
  const T error = fma(c, d, -rounded);
  const T sum = fma(a, b, rounded);
  return error == 0 ? sum : sum + error; // Adding a zero could change the sign of a zero sum.
}

/// A number with a separate exponent, so that it can neither overflow nor underflow.
template <class T> struct Scaled {
  T fraction;
  int exponent = 0;
};

template <class T> Scaled<T> scaled(T x) {
  constexpr int below_all = -100000;
  Scaled<T> parts;
  parts.fraction = frexp(x, &parts.exponent);
  if (x == 0) parts.exponent = below_all;
  return parts;
}

template <class T> Scaled<T> sum_of_products(Scaled<T> a, Scaled<T> b, Scaled<T> c, Scaled<T> d) {
  const int first = a.exponent + b.exponent;
  const int second = c.exponent + d.exponent;
  const int larger = first > second ? first : second;
  return {
      sum_of_products(ldexp(a.fraction, first - larger), b.fraction, ldexp(c.fraction, second - larger), d.fraction),
      larger};
}

template <class T> T operator/(Scaled<T> a, Scaled<T> b) {
  return ldexp(a.fraction / b.fraction, a.exponent - b.exponent);
}

template <class T> Scaled<T> operator-(Scaled<T> a) { return {-a.fraction, a.exponent}; }

/// Returns (a + b i) / (c + d i).
template <class T, class Number> Complex<T> quotient_of(Number a, Number b, Number c, Number d) {
  const Number norm = sum_of_products(c, c, d, d);
  return {sum_of_products(a, c, b, d) / norm, sum_of_products(b, c, -a, d) / norm};
}

template <class T> Complex<T> divide(Complex<T> z, Complex<T> w) {
  // A product of two such numbers, and its rounding error, are neither infinite nor subnormal.
  constexpr T bound = sizeof(T) == 4 ? 0x1p39 : 0x1p450;
  const auto is_moderate = [](T x) { return x == 0 || (fabs(x) < bound && fabs(x) > 1 / bound); };
  if (w.re == 0 && w.im == 0) return z.times(copysign(infinity<T>, w.re));
  if (is_moderate(z.re) && is_moderate(z.im) && is_moderate(w.re) && is_moderate(w.im))
    return quotient_of<T>(z.re, z.im, w.re, w.im);
  if (z.is_finite() && w.is_finite()) return quotient_of<T>(scaled(z.re), scaled(z.im), scaled(w.re), scaled(w.im));
  if (z.is_infinite() && w.is_finite()) return z.direction().times(w.conjugate()).times(infinity<T>);
  if (w.is_infinite() && z.is_finite()) return z.times(T(0.5)).times(w.direction().conjugate()).times(T(0));
  return {not_a_number<T>, not_a_number<T>};
}

/// The exponential is finite up to this argument.
template <class T> constexpr T safe_exponent = sizeof(T) == 4 ? 88 : 709;

/// Returns z e^x `factor` for a large x, where e^x alone may overflow although a part of the result does not.
template <class T> Complex<T> times_large_exponential(Complex<T> z, T x, T factor) {
  const T fourth_root = exp(x / 4);
  return z.times(fourth_root * factor).times(fourth_root).times(fourth_root).times(fourth_root);
}

template <class T> Complex<T> exp(Complex<T> z) {
  const T length = exp(z.re);
  if (z.im == 0) return {length, z.im};
  if (isinf(z.re) && !isfinite(z.im)) return {length, z.re < 0 ? 0 : not_a_number<T>};
  const Complex<T> unit{cos(z.im), sin(z.im)};
  return z.re > safe_exponent<T> ? times_large_exponential(unit, z.re, T(1)) : unit.times(length);
}

/// Returns |z|^2 - 1 for a point near the unit circle. Each subtraction that cancels is exact.
template <class T> T norm_minus_one(Complex<T> z) {
  const T large = z.larger_part();
  const T small = fmin(fabs(z.re), fabs(z.im));
  const T a = large * large;
  const T b = small * small;
  const T rounded = a < T(0.5) ? (a - T(0.5)) + (b - T(0.5)) : (a - 1) + b;
  return rounded + fma(large, large, -a) + fma(small, small, -b);
}

/// Returns log |z|.
template <class T> T log_of_length(Complex<T> z) {
  constexpr int shift = 60;
  constexpr T scale = 1LL << shift;
  const T large = z.larger_part();
  const int exponent = large > max<T> / 2 ? shift : large < min<T> ? -shift : 0;
  const Complex<T> in_range = z.times(exponent > 0 ? 1 / scale : exponent < 0 ? scale : 1);
  const T length = hypot(in_range.re, in_range.im);
  if (length > T(0.7) && length < T(1.4)) return log1p(norm_minus_one(z)) / 2;
  return fma(T(exponent), ln_2<T>, log(length));
}

template <class T> Complex<T> log(Complex<T> z) { return {log_of_length(z), atan2(z.im, z.re)}; }

template <class T> Complex<T> sqrt(Complex<T> z) {
  if (z.re == 0 && z.im == 0) return {0, z.im};
  if (isinf(z.im)) return {infinity<T>, z.im};
  const T large = z.larger_part();
  const T root_of_scale = large > max<T> / 4 ? 0.5 : large < 4 * min<T> ? 0x1p30 : 1;
  const Complex<T> in_range = z.times(root_of_scale * root_of_scale);
  const T larger = sqrt((fabs(in_range.re) + hypot(in_range.re, in_range.im)) / 2) / root_of_scale;
  const T smaller = fabs(z.im) / (2 * larger);
  return z.re >= 0 ? Complex<T>{larger, copysign(smaller, z.im)} : Complex<T>{smaller, copysign(larger, z.im)};
}

template <class T> Complex<T> sinh(Complex<T> z) {
  if (z.im == 0) return {sinh(z.re), z.im};
  if (!isfinite(z.im)) return {z.re == 0 || isinf(z.re) ? z.re : not_a_number<T>, not_a_number<T>};
  const Complex<T> unit{cos(z.im), sin(z.im)};
  if (fabs(z.re) > safe_exponent<T>)
    return times_large_exponential<T>({z.re < 0 ? -unit.re : unit.re, unit.im}, fabs(z.re), 0.5);
  return {sinh(z.re) * unit.re, cosh(z.re) * unit.im};
}

template <class T> Complex<T> cosh(Complex<T> z) {
  if (z.im == 0) return {cosh(z.re), z.im * copysign(T(1), z.re)};
  if (!isfinite(z.im)) return {isinf(z.re) ? infinity<T> : not_a_number<T>, z.re == 0 ? 0 : not_a_number<T>};
  const Complex<T> unit{cos(z.im), sin(z.im)};
  if (fabs(z.re) > safe_exponent<T>)
    return times_large_exponential<T>({unit.re, z.re < 0 ? -unit.im : unit.im}, fabs(z.re), 0.5);
  return {cosh(z.re) * unit.re, sinh(z.re) * unit.im};
}

// The tangent and the inverse functions use Kahan's formulas ("Branch Cuts for Complex Elementary Functions").
template <class T> Complex<T> tanh(Complex<T> z) {
  constexpr T saturated = sizeof(T) == 4 ? 10 : 20; // From here on, the real part rounds to 1.
  if (z.im == 0) return {tanh(z.re), z.im};
  if (!isfinite(z.im))
    return isinf(z.re) ? Complex<T>{copysign(T(1), z.re), 0}
                       : Complex<T>{z.re == 0 ? z.re : not_a_number<T>, not_a_number<T>};
  const T t = tan(z.im);
  const T beta = 1 + t * t;
  if (fabs(z.re) > saturated) {
    const T decay = exp(-fabs(z.re));
    return {copysign(T(1), z.re), 4 * t / beta * decay * decay};
  }
  const T s = sinh(z.re);
  const T bottom = 1 + beta * s * s;
  return {beta * sqrt(1 + s * s) * s / bottom, t / bottom};
}

/// Returns whether 1 is negligible beside z squared, so that the inverse functions equal their asymptotes.
template <class T> bool is_far(Complex<T> z) { return z.larger_part() > 1 / epsilon<T>; }

template <class T> Complex<T> asin(Complex<T> z) {
  if (is_far(z)) return {atan2(z.re, fabs(z.im)), copysign(log_of_length(z) + ln_2<T>, z.im)};
  const Complex<T> a = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> b = sqrt(Complex<T>{1 + z.re, z.im});
  const T im = z.larger_part() < epsilon<T> && !isnan(z.re) ? z.im : asinh(a.conjugate().times(b).im);
  return {z.re == 0 ? z.re : atan2(z.re, a.times(b).re), im};
}

template <class T> Complex<T> acos(Complex<T> z) {
  if (is_far(z)) return {atan2(fabs(z.im), z.re), -copysign(log_of_length(z) + ln_2<T>, z.im)};
  const Complex<T> a = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> b = sqrt(Complex<T>{1 + z.re, z.im});
  const T im = z.larger_part() < epsilon<T> && !isnan(z.re) ? -z.im : asinh(b.conjugate().times(a).im);
  // Right of the branch point, a small angle comes from its tangent, as half of a subnormal would lose bits.
  const T half_angle = atan2(a.re, b.re);
  const bool is_tiny = z.re > 1 && half_angle < min<T>;
  return {z.re == 0 ? pi<T> / 2 : is_tiny ? fabs(z.im) / sqrt((z.re - 1) * (z.re + 1)) : 2 * half_angle, im};
}

template <class T> Complex<T> acosh(Complex<T> z) {
  const Complex<T> angle = acos(z);
  return {fabs(angle.im), copysign(angle.re, z.im)};
}

template <class T> Complex<T> atanh(Complex<T> z) {
  const T x = fabs(z.re);
  const T y = fabs(z.im);
  Complex<T> result{};
  if (is_far(z)) {
    const T half_length = hypot(x / 2, y / 2);
    result = {z.is_infinite() ? 0 : x / 4 / half_length / half_length,
              isnan(y) || (isnan(x) && !isinf(y)) ? not_a_number<T> : pi<T> / 2};
  } else {
    // At the pole, the square of a small y may vanish.
    result.re = x == 1 && y < epsilon<T> ? (ln_2<T> - log(y)) / 2 : log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
    result.im = atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
  }
  return {x == 0 ? z.re : copysign(result.re, z.re), copysign(result.im, z.im)};
}

template <class T> Complex<T> sin(Complex<T> z) { return sinh(z.times_i()).over_i(); }
template <class T> Complex<T> cos(Complex<T> z) { return cosh(z.times_i()); }
template <class T> Complex<T> tan(Complex<T> z) { return tanh(z.times_i()).over_i(); }
template <class T> Complex<T> asinh(Complex<T> z) { return asin(z.times_i()).over_i(); }
template <class T> Complex<T> atan(Complex<T> z) { return atanh(z.times_i()).over_i(); }
template <class T> Complex<T> proj(Complex<T> z) {
  return z.is_infinite() ? Complex<T>{infinity<T>, copysign(T(0), z.im)} : z;
}

template <class T> Complex<T> pow(Complex<T> z, Complex<T> w) {
  if (w.re == 0 && w.im == 0) return {1, 0};
  return exp(multiply(w, log(z)));
}

// The x86-64 ABI passes a struct of two reals just as it passes a `_Complex`.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"

#define CANDOR_COMPLEX_FUNCTION(name)                                                                                  \
  Complex<float> c##name##f(Complex<float> z) { return name(z); }                                                      \
  Complex<double> c##name(Complex<double> z) { return name(z); }

#define CANDOR_COMPLEX_OPERATIONS(T, f, mode)                                                                          \
  Complex<T> __mul##mode(T a, T b, T c, T d) { return multiply<T>({a, b}, {c, d}); }                                   \
  Complex<T> __div##mode(T a, T b, T c, T d) { return divide<T>({a, b}, {c, d}); }                                     \
  Complex<T> cpow##f(Complex<T> z, Complex<T> w) { return pow(z, w); }                                                 \
  T cabs##f(Complex<T> z) { return hypot(z.re, z.im); }                                                                \
  T carg##f(Complex<T> z) { return atan2(z.im, z.re); }

extern "C" {
CANDOR_COMPLEX_OPERATIONS(float, f, sc3)
CANDOR_COMPLEX_OPERATIONS(double, , dc3)
CANDOR_COMPLEX_FUNCTION(acos)
CANDOR_COMPLEX_FUNCTION(acosh)
CANDOR_COMPLEX_FUNCTION(asin)
CANDOR_COMPLEX_FUNCTION(asinh)
CANDOR_COMPLEX_FUNCTION(atan)
CANDOR_COMPLEX_FUNCTION(atanh)
CANDOR_COMPLEX_FUNCTION(cos)
CANDOR_COMPLEX_FUNCTION(cosh)
CANDOR_COMPLEX_FUNCTION(exp)
CANDOR_COMPLEX_FUNCTION(log)
CANDOR_COMPLEX_FUNCTION(proj)
CANDOR_COMPLEX_FUNCTION(sin)
CANDOR_COMPLEX_FUNCTION(sinh)
CANDOR_COMPLEX_FUNCTION(sqrt)
CANDOR_COMPLEX_FUNCTION(tan)
CANDOR_COMPLEX_FUNCTION(tanh)
}

} // namespace candor::device_library
