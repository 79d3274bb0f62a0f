// sycl_ext_oneapi_complex: a complex number of `half`, `float` or `double`.
//
// Products, quotients and the math functions are those of `std::complex`, which kernels can use. A complex number of
// `half` is computed in `float`.
#pragma once

#include <sycl/half.hpp>
#include <sycl/stream.hpp>

#include <complex>

namespace candor::detail {

template <class T>
inline constexpr bool is_complex_part =
    std::is_same_v<T, sycl::half> || std::is_same_v<T, float> || std::is_same_v<T, double>;

/// The type in which a complex number with parts of type `T` is computed.
template <class T> using computed_part = std::conditional_t<std::is_same_v<T, sycl::half>, float, T>;

/// The type of the parts when a real number is used as a complex one. An integer counts as a `double`.
template <class T> using promoted_part = std::conditional_t<std::is_integral_v<T>, double, T>;

template <class T> using if_real_number = when<is_complex_part<promoted_part<T>>>;

template <class T, class U>
using wider_part =
    std::conditional_t<(sizeof(promoted_part<T>) < sizeof(promoted_part<U>)), promoted_part<U>, promoted_part<T>>;

/// Converts the extension's complex number to the `std::complex` in which it is computed.
template <class Complex> std::complex<computed_part<typename Complex::value_type>> to_standard(const Complex& z) {
  return {z.real(), z.imag()};
}

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

template <class T> class complex {
  static_assert(candor::detail::is_complex_part<T>, "the parts of a complex number are half, float or double");
  using computed_part = candor::detail::computed_part<T>;

public:
  using value_type = T;

  constexpr complex(T re = T(), T im = T()) : real_(re), imag_(im) {}

  /// Without this, a literal would need two user-defined conversions to become a `complex<half>`.
  template <class U, candor::detail::when<std::is_arithmetic_v<U> && !std::is_arithmetic_v<T>> = 0>
  constexpr complex(U re) : complex(T(re)) {}

  template <class U>
  constexpr complex(const complex<U>& other) : complex(static_cast<T>(other.real()), static_cast<T>(other.imag())) {}
  template <class U>
  constexpr complex(const std::complex<U>& other)
      : complex(static_cast<T>(other.real()), static_cast<T>(other.imag())) {}

  template <class U> constexpr operator std::complex<U>() const {
    return {static_cast<U>(real_), static_cast<U>(imag_)};
  }

  constexpr T real() const { return real_; }
  constexpr T imag() const { return imag_; }
  constexpr void real(T value) { real_ = value; }
  constexpr void imag(T value) { imag_ = value; }

  friend constexpr complex operator+(const complex& z) { return z; }
  friend constexpr complex operator-(const complex& z) { return {-z.real_, -z.imag_}; }

#define CANDOR_COMPLEX_OPERATOR(op, assign)                                                                            \
  friend complex operator op(const complex& z, const complex& w) {                                                     \
    return candor::detail::to_standard(z) op candor::detail::to_standard(w);                                           \
  }                                                                                                                    \
  template <class U, candor::detail::if_real_number<U> = 0> friend complex operator op(const complex& z, U x) {        \
    return candor::detail::to_standard(z) op static_cast<computed_part>(x);                                            \
  }                                                                                                                    \
  template <class U, candor::detail::if_real_number<U> = 0> friend complex operator op(U x, const complex& z) {        \
    return static_cast<computed_part>(x) op candor::detail::to_standard(z);                                            \
  }                                                                                                                    \
  template <class U, candor::detail::if_real_number<U> = 0> complex& operator assign(U x) {                            \
    return *this = *this op x;                                                                                         \
  }                                                                                                                    \
  complex& operator assign(const complex& w) { return *this = *this op w; }
  CANDOR_COMPLEX_OPERATOR(+, +=)
  CANDOR_COMPLEX_OPERATOR(-, -=)
  CANDOR_COMPLEX_OPERATOR(*, *=)
  CANDOR_COMPLEX_OPERATOR(/, /=)
#undef CANDOR_COMPLEX_OPERATOR

  friend constexpr bool operator==(const complex& z, const complex& w) {
    return z.real_ == w.real_ && z.imag_ == w.imag_;
  }
  friend constexpr bool operator!=(const complex& z, const complex& w) { return !(z == w); }

  template <class Char, class Traits>
  friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const complex& z) {
    return out << candor::detail::to_standard(z);
  }
  template <class Char, class Traits>
  friend std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, complex& z) {
    if (std::complex<computed_part> value; in >> value) z = value;
    return in;
  }
  friend const stream& operator<<(const stream& out, const complex& z) {
    return out << '(' << z.real_ << ',' << z.imag_ << ')';
  }

private:
  T real_;
  T imag_;
};

#define CANDOR_COMPLEX_FUNCTION(name)                                                                                  \
  template <class T> complex<T> name(const complex<T>& z) { return std::name(candor::detail::to_standard(z)); }
// clang-format off
CANDOR_COMPLEX_FUNCTION(conj) CANDOR_COMPLEX_FUNCTION(proj) CANDOR_COMPLEX_FUNCTION(sqrt)
CANDOR_COMPLEX_FUNCTION(exp) CANDOR_COMPLEX_FUNCTION(log) CANDOR_COMPLEX_FUNCTION(log10)
CANDOR_COMPLEX_FUNCTION(sin) CANDOR_COMPLEX_FUNCTION(cos) CANDOR_COMPLEX_FUNCTION(tan)
CANDOR_COMPLEX_FUNCTION(asin) CANDOR_COMPLEX_FUNCTION(acos) CANDOR_COMPLEX_FUNCTION(atan)
CANDOR_COMPLEX_FUNCTION(sinh) CANDOR_COMPLEX_FUNCTION(cosh) CANDOR_COMPLEX_FUNCTION(tanh)
CANDOR_COMPLEX_FUNCTION(asinh) CANDOR_COMPLEX_FUNCTION(acosh) CANDOR_COMPLEX_FUNCTION(atanh)
#undef CANDOR_COMPLEX_FUNCTION

template <class T> constexpr T real(const complex<T>& z) { return z.real(); }
// clang-format on
template <class T> constexpr T imag(const complex<T>& z) { return z.imag(); }
template <class T> T abs(const complex<T>& z) { return std::abs(candor::detail::to_standard(z)); }
template <class T> T arg(const complex<T>& z) { return std::arg(candor::detail::to_standard(z)); }
template <class T> T norm(const complex<T>& z) { return std::norm(candor::detail::to_standard(z)); }

// These functions also take a real number, whose imaginary part is zero.
#define CANDOR_COMPLEX_FUNCTION_OF_REAL(name)                                                                          \
  template <class T, candor::detail::if_real_number<T> = 0> auto name(T x) {                                           \
    using part = candor::detail::promoted_part<T>;                                                                     \
    return experimental::name(complex<part>(static_cast<part>(x)));                                                    \
  }
CANDOR_COMPLEX_FUNCTION_OF_REAL(real)
CANDOR_COMPLEX_FUNCTION_OF_REAL(imag)
CANDOR_COMPLEX_FUNCTION_OF_REAL(arg)
CANDOR_COMPLEX_FUNCTION_OF_REAL(norm)
CANDOR_COMPLEX_FUNCTION_OF_REAL(conj)
CANDOR_COMPLEX_FUNCTION_OF_REAL(proj)
#undef CANDOR_COMPLEX_FUNCTION_OF_REAL

template <class T, candor::detail::when<candor::detail::is_complex_part<T>> = 0>
complex<T> polar(const T& magnitude, const T& angle = T()) {
  return std::polar<candor::detail::computed_part<T>>(magnitude, angle);
}

template <class T, class U>
complex<candor::detail::wider_part<T, U>> pow(const complex<T>& base, const complex<U>& exponent) {
  using result = complex<candor::detail::wider_part<T, U>>;
  return std::pow(candor::detail::to_standard(result(base)), candor::detail::to_standard(result(exponent)));
}
template <class T, class U, candor::detail::if_real_number<U> = 0> auto pow(const complex<T>& base, const U& exponent) {
  using part = candor::detail::promoted_part<U>;
  return experimental::pow(base, complex<part>(static_cast<part>(exponent)));
}
template <class T, class U, candor::detail::if_real_number<T> = 0> auto pow(const T& base, const complex<U>& exponent) {
  using part = candor::detail::promoted_part<T>;
  return experimental::pow(complex<part>(static_cast<part>(base)), exponent);
}

} // namespace sycl::ext::oneapi::experimental
