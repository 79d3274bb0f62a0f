// This header has the geometric functions. A scalar counts as a vector of one element.
#pragma once

#include <sycl/builtins/elementwise.hpp>

namespace candor::detail {

template <class T> auto as_vector(const T& x) -> value_form<T> { return x; }
template <class T, when<is_real<T>> = 0> sycl::marray<T, 1> as_vector(const T& x) { return x; }

template <class T> using vector_form = decltype(as_vector(std::declval<T>()));
template <class T> using coordinate = element_of<vector_form<T>>;

/// This splits a vector into `scale` times `unit`, whose largest coordinate is 1, so that no square overflows or
/// underflows.
template <class Vector> struct scaled_vector {
  using real = at_least_float<element_of<Vector>>;
  static constexpr int count = shape_of<Vector>::count;

  explicit scaled_vector(const Vector& x) {
    for (int i = 0; i < count; ++i) scale = sycl::fmax(scale, sycl::fabs(real(x[i])));
    for (int i = 0; i < count; ++i) {
      const real each = x[i];
      unit[i] = scale == 0 ? each : sycl::isinf(each) ? sycl::copysign(real(1), each) : each / scale;
      norm += unit[i] * unit[i];
    }
    norm = sycl::sqrt(norm);
  }

  real scale = 0;
  real unit[count] = {};
  real norm = 0; ///< The length of `unit`.
};

} // namespace candor::detail

namespace sycl {

template <class A, class B, class T = candor::detail::coordinate<A>> T dot(const A& a, const B& b) noexcept {
  const auto x = candor::detail::as_vector(a);
  const decltype(x) y = b;
  candor::detail::at_least_float<T> sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += static_cast<decltype(sum)>(x[i]) * y[i];
  return sum;
}

template <class A, class B, class V = candor::detail::operands<A, B>> V cross(const A& a, const B& b) noexcept {
  static_assert(V::size() == 3 || V::size() == 4, "cross takes vectors of three or four elements");
  using real = candor::detail::at_least_float<typename V::value_type>;
  return candor::detail::generate<V>([&](int i) {
    const int next = (i + 1) % 3;
    const int last = (i + 2) % 3;
    return i == 3 ? real() : real(a[next]) * b[last] - real(a[last]) * b[next];
  });
}

template <class A, class T = candor::detail::coordinate<A>> T length(const A& a) noexcept {
  const candor::detail::scaled_vector x(candor::detail::as_vector(a));
  return x.scale * x.norm;
}

template <class A, class B, class T = candor::detail::coordinate<A>> T distance(const A& a, const B& b) noexcept {
  return sycl::length(a - b);
}

template <class A, class V = candor::detail::vector_form<A>>
std::conditional_t<candor::detail::has_elements<A>, V, A> normalize(const A& a) noexcept {
  const candor::detail::scaled_vector x(candor::detail::as_vector(a));
  return candor::detail::generate<V>([&](int i) { return x.norm == 0 ? x.unit[i] : x.unit[i] / x.norm; });
}

template <class A, class T = candor::detail::coordinate<A>> T fast_length(const A& a) noexcept {
  return sycl::sqrt(sycl::dot(a, a));
}

template <class A, class B, class T = candor::detail::coordinate<A>> T fast_distance(const A& a, const B& b) noexcept {
  return sycl::fast_length(a - b);
}

template <class A> auto fast_normalize(const A& a) noexcept -> decltype(sycl::normalize(a)) {
  const auto square = sycl::dot(a, a);
  return a * (square == 0 ? decltype(square)(1) : sycl::rsqrt(square));
}

} // namespace sycl
