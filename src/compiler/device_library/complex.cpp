// What <complex> expects of the compiler's runtime and of libm. Multiplication and division follow Annex G of the
// C standard on infinities. The other functions are accurate for finite arguments, on the principal branch.
namespace candor::device_library {

#define CANDOR_REAL_FUNCTION(name)                                                                                     \
  inline float name(float x) { return __builtin_##name##f(x); }                                                        \
  inline double name(double x) { return __builtin_##name(x); }
#define CANDOR_REAL_FUNCTION_OF_TWO(name, Second)                                                                      \
  inline float name(float x, Second(float) y) { return __builtin_##name##f(x, y); }                                    \
  inline double name(double x, Second(double) y) { return __builtin_##name(x, y); }
#define CANDOR_SAME(T) T
#define CANDOR_INT(T) int

CANDOR_REAL_FUNCTION(asinh)
CANDOR_REAL_FUNCTION(cos)
CANDOR_REAL_FUNCTION(cosh)
CANDOR_REAL_FUNCTION(exp)
CANDOR_REAL_FUNCTION(fabs)
CANDOR_REAL_FUNCTION(log)
CANDOR_REAL_FUNCTION(log1p)
CANDOR_REAL_FUNCTION(logb)
CANDOR_REAL_FUNCTION(sin)
CANDOR_REAL_FUNCTION(sinh)
CANDOR_REAL_FUNCTION(sqrt)
CANDOR_REAL_FUNCTION(tan)
CANDOR_REAL_FUNCTION_OF_TWO(atan2, CANDOR_SAME)
CANDOR_REAL_FUNCTION_OF_TWO(copysign, CANDOR_SAME)
CANDOR_REAL_FUNCTION_OF_TWO(fmax, CANDOR_SAME)
CANDOR_REAL_FUNCTION_OF_TWO(hypot, CANDOR_SAME)
CANDOR_REAL_FUNCTION_OF_TWO(ldexp, CANDOR_INT)

template <class T> struct Complex {
  T re;
  T im;

  bool is_nan() const { return __builtin_isnan(re) && __builtin_isnan(im); }
  bool is_infinite() const { return __builtin_isinf(re) || __builtin_isinf(im); }
  bool is_finite() const { return __builtin_isfinite(re) && __builtin_isfinite(im); }
  Complex times(T factor) const { return {re * factor, im * factor}; }
  Complex times(Complex w) const { return {re * w.re - im * w.im, re * w.im + im * w.re}; }
  Complex conjugate() const { return {re, -im}; }
  Complex times_i() const { return {-im, re}; }
  Complex over_i() const { return {im, -re}; }

  /// Where an infinite number points; of any other, the number with its NaNs as zeros.
  Complex direction() const {
    const auto part = [this](T x) {
      return is_infinite() || __builtin_isnan(x) ? copysign(T(__builtin_isinf(x) ? 1 : 0), x) : x;
    };
    return {part(re), part(im)};
  }
};

template <class T> constexpr T infinity = __builtin_inff();

template <class T> Complex<T> multiply(Complex<T> z, Complex<T> w) {
  const Complex<T> product = z.times(w);
  if (!product.is_nan() || !(z.is_infinite() || w.is_infinite())) return product;
  return z.direction().times(w.direction()).times(infinity<T>);
}

template <class T> Complex<T> divide(Complex<T> z, Complex<T> w) {
  // Scaling the divisor by a power of two keeps its squared length in range, and is exact.
  const T magnitude = logb(fmax(fabs(w.re), fabs(w.im)));
  const int scale = __builtin_isfinite(magnitude) ? -static_cast<int>(magnitude) : 0;
  const Complex<T> unit{ldexp(w.re, scale), ldexp(w.im, scale)};
  const T norm = unit.re * unit.re + unit.im * unit.im;
  const Complex<T> top = z.times(unit.conjugate());
  const Complex<T> quotient{ldexp(top.re / norm, scale), ldexp(top.im / norm, scale)};
  if (!quotient.is_nan()) return quotient;
  if (norm == 0) return z.times(copysign(infinity<T>, w.re));
  if (z.is_infinite() && w.is_finite()) return z.direction().times(w.conjugate()).times(infinity<T>);
  if (w.is_infinite() && z.is_finite()) return z.times(w.direction().conjugate()).times(T(0));
  return quotient;
}

template <class T> Complex<T> exp(Complex<T> z) {
  const T length = exp(z.re);
  return {length * cos(z.im), z.im == 0 ? z.im : length * sin(z.im)};
}

template <class T> Complex<T> log(Complex<T> z) {
  const T length = hypot(z.re, z.im);
  const bool near_one = length > T(0.7) && length < T(1.4);
  const T large = fmax(fabs(z.re), fabs(z.im));
  const T small = large == fabs(z.re) ? z.im : z.re;
  return {near_one ? log1p((large - 1) * (large + 1) + small * small) / 2 : log(length), atan2(z.im, z.re)};
}

template <class T> Complex<T> sqrt(Complex<T> z) {
  if (z.re == 0 && z.im == 0) return {0, z.im};
  if (__builtin_isinf(z.im)) return {infinity<T>, z.im};
  const T larger = sqrt(fabs(z.re) / 2 + hypot(z.re / 2, z.im / 2));
  const T smaller = fabs(z.im) / (2 * larger);
  return z.re >= 0 ? Complex<T>{larger, copysign(smaller, z.im)} : Complex<T>{smaller, copysign(larger, z.im)};
}

template <class T> Complex<T> sinh(Complex<T> z) { return {sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)}; }
template <class T> Complex<T> cosh(Complex<T> z) { return {cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)}; }

// The tangent and the inverse functions use Kahan's formulas ("Branch Cuts for Complex Elementary Functions").
template <class T> Complex<T> tanh(Complex<T> z) {
  if (fabs(z.re) > 20) return {copysign(T(1), z.re), 4 * sin(z.im) * cos(z.im) * exp(-2 * fabs(z.re))};
  const T t = tan(z.im);
  const T s = sinh(z.re);
  const T beta = 1 + t * t;
  const T bottom = 1 + beta * s * s;
  return {beta * sqrt(1 + s * s) * s / bottom, t / bottom};
}

template <class T> Complex<T> asin(Complex<T> z) {
  const Complex<T> a = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> b = sqrt(Complex<T>{1 + z.re, z.im});
  return {atan2(z.re, a.times(b).re), asinh(a.conjugate().times(b).im)};
}

template <class T> Complex<T> acos(Complex<T> z) {
  const Complex<T> a = sqrt(Complex<T>{1 - z.re, -z.im});
  const Complex<T> b = sqrt(Complex<T>{1 + z.re, z.im});
  return {2 * atan2(a.re, b.re), asinh(b.conjugate().times(a).im)};
}

template <class T> Complex<T> acosh(Complex<T> z) {
  const Complex<T> a = sqrt(Complex<T>{z.re - 1, z.im});
  const Complex<T> b = sqrt(Complex<T>{z.re + 1, z.im});
  return {asinh(a.conjugate().times(b).re), 2 * atan2(a.im, b.re)};
}

template <class T> Complex<T> atanh(Complex<T> z) {
  const T x = fabs(z.re);
  const T re = log1p(4 * x / ((1 - x) * (1 - x) + z.im * z.im)) / 4;
  return {copysign(re, z.re), atan2(2 * z.im, (1 - x) * (1 + x) - z.im * z.im) / 2};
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
  if (z.re == 0 && z.im == 0) return {T(w.re == 0 && w.im == 0 ? 1 : 0), 0};
  return exp(w.times(log(z)));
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
