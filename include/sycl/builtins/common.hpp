// This header has the common functions and the relational functions for scalars.
#pragma once

#include <sycl/builtins/math.hpp>
#include <sycl/detail/runtime.hpp>

namespace candor::detail {
template <class T> using if_number = std::enable_if_t<std::is_arithmetic_v<T>, T>;
template <class T, class Result = T> using if_real = std::enable_if_t<std::is_floating_point_v<T>, Result>;
template <class T, class Result = T> using if_integer = std::enable_if_t<std::is_integral_v<T>, Result>;
} // namespace candor::detail

namespace sycl {

// The empty parameter pack makes these less specialized than std::max, std::min and std::clamp. With both namespaces in
// scope, an unqualified call then takes the function in `std`, and is not ambiguous.
template <class T, class... Empty, candor::detail::when<sizeof...(Empty) == 0> = 0>
constexpr candor::detail::if_number<T> max(T x, T y, Empty...) noexcept {
  return x < y ? y : x;
}
template <class T, class... Empty, candor::detail::when<sizeof...(Empty) == 0> = 0>
constexpr candor::detail::if_number<T> min(T x, T y, Empty...) noexcept {
  return y < x ? y : x;
}

template <class T, class... Empty, candor::detail::when<sizeof...(Empty) == 0> = 0>
constexpr candor::detail::if_number<T> clamp(T x, T low, T high, Empty...) noexcept {
  if constexpr (std::is_floating_point_v<T>)
    return sycl::fmin(sycl::fmax(x, low), high);
  else
    return sycl::min(sycl::max(x, low), high);
}

template <class T> candor::detail::if_real<T> degrees(T x) noexcept {
  return x * static_cast<T>(180 / candor::detail::math::pi<double>);
}
template <class T> candor::detail::if_real<T> radians(T x) noexcept {
  return x * static_cast<T>(candor::detail::math::pi<double> / 180);
}
template <class T> candor::detail::if_real<T> mix(T x, T y, T share) noexcept { return x + (y - x) * share; }
template <class T> candor::detail::if_real<T> step(T edge, T x) noexcept { return x < edge ? 0 : 1; }
template <class T> candor::detail::if_real<T> sign(T x) noexcept {
  if (x > 0) return 1;
  if (x < 0) return -1;
  return x == 0 ? x : 0; // A zero keeps its sign, and a NaN gives 0.
}
template <class T> candor::detail::if_real<T> smoothstep(T from, T to, T x) noexcept {
  const T t = sycl::clamp((x - from) / (to - from), T(0), T(1));
  return t * t * (3 - 2 * t);
}

#define CANDOR_CLASSIFY(T, f, name)                                                                                    \
  template <class = void> bool name(T x) noexcept { return __builtin_##name(x) != 0; }
#define CANDOR_COMPARE(T, f, name, test)                                                                               \
  template <class = void> bool name(T x, T y) noexcept { return test; }
CANDOR_FOR_REALS(CANDOR_CLASSIFY, isfinite)
CANDOR_FOR_REALS(CANDOR_CLASSIFY, isinf)
CANDOR_FOR_REALS(CANDOR_CLASSIFY, isnan)
CANDOR_FOR_REALS(CANDOR_CLASSIFY, isnormal)
CANDOR_FOR_REALS(CANDOR_CLASSIFY, signbit)
CANDOR_FOR_REALS(CANDOR_COMPARE, isequal, x == y)
CANDOR_FOR_REALS(CANDOR_COMPARE, isnotequal, x != y)
CANDOR_FOR_REALS(CANDOR_COMPARE, isgreater, x > y)
CANDOR_FOR_REALS(CANDOR_COMPARE, isgreaterequal, x >= y)
CANDOR_FOR_REALS(CANDOR_COMPARE, isless, x < y)
CANDOR_FOR_REALS(CANDOR_COMPARE, islessequal, x <= y)
CANDOR_FOR_REALS(CANDOR_COMPARE, islessgreater, (x < y) || (x > y))
CANDOR_FOR_REALS(CANDOR_COMPARE, isordered, !__builtin_isunordered(x, y))
CANDOR_FOR_REALS(CANDOR_COMPARE, isunordered, __builtin_isunordered(x, y))
#undef CANDOR_CLASSIFY
#undef CANDOR_COMPARE

template <class T> candor::detail::if_number<T> select(T if_false, T if_true, bool condition) noexcept {
  return condition ? if_true : if_false;
}

} // namespace sycl
