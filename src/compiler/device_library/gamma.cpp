// The gamma function for every device. libclc's is off by hundreds of units in the last place.
#include "reals.hpp"

namespace candor::device_library {

/// Returns `scale` times the gamma function of a positive `x`. The exponential of lgamma is precise only where lgamma
/// is small. So the rest comes from gamma(x) = (x - 1) gamma(x - 1), as a product whose rounding errors are summed
/// separately.
template <class T> T scaled_gamma(T x, T scale) {
  const T divisor = x < 1 ? x : 1;
  if (x < 1) x += 1;
  T product = scale;
  T error = 0;
  while (x >= 2) {
    x -= 1;
    const T next = product * x;
    error = fma(error, x, fma(product, x, -next));
    product = next;
  }
  const T rest = exp(lgamma(x));
  return fma(product, rest, error * rest) / divisor;
}

template <class T> T gamma(T x) {
  // Beyond this size the result is infinite or zero. Up to it, the scale keeps the product finite.
  constexpr T limit = sizeof(T) == 4 ? 43 : 186;
  constexpr T scale = sizeof(T) == 4 ? 0x1p-60 : 0x1p-200;
  const T size = fabs(x);
  if (size < epsilon<T> / 2) return 1 / x;
  const T of_size = size > limit ? infinity<T> : scaled_gamma(size, scale);
  if (!(x < 0)) return of_size / scale;

  // This is the reflection formula. Only its last step can give a subnormal.
  const T nearest = rint(x);
  if (x == nearest) return not_a_number<T>;
  const T sine = sin(pi<T> * (x - nearest)) * (nearest == 2 * rint(nearest / 2) ? 1 : -1);
  return pi<T> / (sine * size * of_size) * scale;
}

extern "C" {
float tgammaf(float x) { return gamma(x); }
double tgamma(double x) { return gamma(x); }
}

} // namespace candor::device_library
