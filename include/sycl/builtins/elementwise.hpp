// The built-in functions for half, vec and marray: those for scalars, applied to each element. A half is computed as a
// float.
#pragma once

#include <sycl/builtins/integer.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

namespace candor::detail {

template <class T> inline constexpr bool is_half = std::is_same_v<T, sycl::half>;

/// Whether a call is for this file: with elements, or with halves and no wider real.
template <class... A>
using if_lifted = when<(has_elements<A> || ...) || ((is_half<A> || ...) && !(std::is_floating_point_v<A> || ...))>;

template <class A, class... Rest>
inline constexpr bool are_like_scalars =
    sizeof...(Rest) > 0 && std::is_arithmetic_v<A> &&
    ((std::is_arithmetic_v<Rest> && std::is_integral_v<Rest> == std::is_integral_v<A> && sizeof(Rest) == sizeof(A)) &&
     ...);

/// The same, or with scalars of one kind and size: the standard lets a caller name the type of each.
template <class... A>
using if_generic = when<(has_elements<A> || ...) || (is_half<A> && ...) || are_like_scalars<A...>>;

template <class A, class... Rest> constexpr auto leading_shape() {
  if constexpr (has_elements<A>)
    return shape_of<A>();
  else
    return leading_shape<Rest...>();
}

/// What a function does with its arguments.
enum class lifting {
  same_type, ///< a scalar becomes the elements' type
  with_int,  ///< the last is an int
  own_half   ///< it has a form for halves
};

template <lifting How, class F, class... A> auto call_scalar(const F& f, A... x) {
  if constexpr (How == lifting::own_half || !(is_half<A> || ...)) {
    return f(x...);
  } else {
    const auto result = f(static_cast<std::conditional_t<How == lifting::same_type, float, at_least_float<A>>>(x)...);
    return static_cast<
        std::conditional_t<std::is_same_v<decltype(result), const float>, sycl::half, plain<decltype(result)>>>(result);
  }
}

template <lifting How, class Element, class T> auto argument_at(const T& x, int index) {
  if constexpr (has_elements<T>)
    return x[index];
  else
    return static_cast<std::conditional_t<How == lifting::with_int, int, Element>>(x);
}

template <lifting How, class F, class... A> auto lift(const F& f, const A&... x) {
  if constexpr (!(has_elements<A> || ...)) {
    return call_scalar<How>(f, x...);
  } else {
    using shape = decltype(leading_shape<A...>());
    static_assert(((!has_elements<A> || shape_of<A>::count == shape::count) && ...), "the arguments differ in size");
    const auto at = [&](int i) { return call_scalar<How>(f, argument_at<How, typename shape::element>(x, i)...); };
    if constexpr (std::is_same_v<decltype(at(0)), bool>)
      return generate<mask_of<typename shape::value>>([&](int i) { return at(i) ? shape::yes : 0; });
    else
      return generate<typename shape::template with<decltype(at(0))>>(at);
  }
}

/// For a function with a second result.
template <class F, class Out, class T, class... Rest>
auto lift_with_out(const F& f, Out& out, const T& x, const Rest&... rest) {
  if constexpr (has_elements<T>) {
    return generate<value_form<T>>([&](int i) { return lift_with_out(f, out[i], x[i], rest[i]...); });
  } else {
    at_least_float<Out> second{};
    const auto first =
        static_cast<T>(f(&second, static_cast<at_least_float<T>>(x), static_cast<at_least_float<T>>(rest)...));
    out = static_cast<Out>(second);
    return first;
  }
}

/// As a condition, an element of a vec counts by its highest bit.
template <class T> constexpr bool is_set(T x) noexcept {
  return std::is_same_v<T, bool> ? x != 0 : static_cast<signed_like<T>>(x) < 0;
}

} // namespace candor::detail

namespace sycl {

template <class T = half, candor::detail::when<candor::detail::is_half<T>> = 0>
bool isnormal(candor::detail::as_given<T> x) noexcept {
  return sycl::isfinite(float(x)) && sycl::fabs(float(x)) >= 0x1p-14F;
}
template <class T = half, candor::detail::when<candor::detail::is_half<T>> = 0>
T nextafter(candor::detail::as_given<T> x, candor::detail::as_given<T> y) noexcept {
  return x == y ? y : sycl::isunordered(float(x), float(y)) ? x + y : candor::detail::neighbour(x, y > x);
}
template <class T = half, candor::detail::when<candor::detail::is_half<T>> = 0>
T fma(candor::detail::as_given<T> a, candor::detail::as_given<T> b, candor::detail::as_given<T> c) noexcept {
  return candor::detail::math::fma_to_odd(a, b, c);
}
template <class T = half, candor::detail::when<candor::detail::is_half<T>> = 0>
T smoothstep(candor::detail::as_given<T> from, candor::detail::as_given<T> to, candor::detail::as_given<T> x) noexcept {
  const T t = sycl::clamp<float>((x - from) / (to - from), 0, 1); // the standard's formula rounds at each step
  return t * t * (3 - 2 * t);
}
template <class T, candor::detail::when<candor::detail::is_half<T>> = 0>
T select(T if_false, T if_true, bool condition) noexcept {
  return condition ? if_true : if_false;
}
template <class = void> half nan(std::uint16_t code) noexcept {
  return sycl::bit_cast<half>(static_cast<std::uint16_t>(code | 0x7e00U));
}
template <class T, candor::detail::when<std::is_same_v<T, unsigned long long>> = 0> double nan(T code) noexcept {
  return sycl::nan(static_cast<std::uint64_t>(code));
}

#define CANDOR_LIFT_AS(how, condition, name)                                                                           \
  template <class... A, condition = 0> auto name(const A&... x) noexcept {                                             \
    return candor::detail::lift<candor::detail::lifting::how>([](auto... each) { return sycl::name(each...); }, x...); \
  }
/// The second form takes whatever converts to a half.
#define CANDOR_LIFT_REAL(how, name, parameters, ...)                                                                   \
  CANDOR_LIFT_AS(how, candor::detail::if_lifted<A...>, name)                                                           \
  template <class T = half, candor::detail::when<candor::detail::is_half<T>> = 0> auto name parameters noexcept {      \
    return candor::detail::lift<candor::detail::lifting::how>([](auto... each) { return sycl::name(each...); },        \
                                                              __VA_ARGS__);                                            \
  }
#define CANDOR_HALF candor::detail::as_given<T>
#define CANDOR_LIFT_1(name) CANDOR_LIFT_REAL(same_type, name, (CANDOR_HALF x), x)
#define CANDOR_LIFT_2(name) CANDOR_LIFT_REAL(same_type, name, (CANDOR_HALF x, CANDOR_HALF y), x, y)
#define CANDOR_LIFT_3(name) CANDOR_LIFT_REAL(same_type, name, (CANDOR_HALF x, CANDOR_HALF y, CANDOR_HALF z), x, y, z)
#define CANDOR_LIFT_WITH_INT(name) CANDOR_LIFT_REAL(with_int, name, (CANDOR_HALF x, int n), x, n)
#define CANDOR_LIFT(name) CANDOR_LIFT_AS(same_type, candor::detail::if_generic<A...>, name)
#define CANDOR_LIFT_OWN(name)                                                                                          \
  CANDOR_LIFT_AS(own_half, candor::detail::when<(candor::detail::has_elements<A> || ...)>, name)
#define CANDOR_LIFT_WITH_OUT(name)                                                                                     \
  template <class T, class Pointer, candor::detail::if_lifted<T> = 0> auto name(const T& x, Pointer out) noexcept {    \
    return candor::detail::lift_with_out([](auto* to, auto each) { return sycl::name(each, to); }, *out, x);           \
  }                                                                                                                    \
  template <class Pointer> half name(half x, Pointer out) noexcept { return sycl::name<half, Pointer, 0>(x, out); }

// clang-format off
CANDOR_LIFT_1(acos) CANDOR_LIFT_1(acosh) CANDOR_LIFT_1(acospi) CANDOR_LIFT_1(asin) CANDOR_LIFT_1(asinh)
CANDOR_LIFT_1(asinpi) CANDOR_LIFT_1(atan) CANDOR_LIFT_1(atanh) CANDOR_LIFT_1(atanpi) CANDOR_LIFT_1(cbrt)
CANDOR_LIFT_1(ceil) CANDOR_LIFT_1(cos) CANDOR_LIFT_1(cosh) CANDOR_LIFT_1(cospi) CANDOR_LIFT_1(erf) CANDOR_LIFT_1(erfc)
CANDOR_LIFT_1(exp) CANDOR_LIFT_1(exp10) CANDOR_LIFT_1(exp2) CANDOR_LIFT_1(expm1) CANDOR_LIFT_1(fabs)
CANDOR_LIFT_1(floor) CANDOR_LIFT_1(ilogb) CANDOR_LIFT_1(lgamma) CANDOR_LIFT_1(log) CANDOR_LIFT_1(log10)
CANDOR_LIFT_1(log1p) CANDOR_LIFT_1(log2) CANDOR_LIFT_1(logb) CANDOR_LIFT_1(rint) CANDOR_LIFT_1(round)
CANDOR_LIFT_1(rsqrt) CANDOR_LIFT_1(sin) CANDOR_LIFT_1(sinh) CANDOR_LIFT_1(sinpi) CANDOR_LIFT_1(sqrt) CANDOR_LIFT_1(tan)
CANDOR_LIFT_1(tanh) CANDOR_LIFT_1(tanpi) CANDOR_LIFT_1(tgamma) CANDOR_LIFT_1(trunc) CANDOR_LIFT_1(isfinite)
CANDOR_LIFT_1(isinf) CANDOR_LIFT_1(isnan) CANDOR_LIFT_1(signbit)
CANDOR_LIFT_2(atan2) CANDOR_LIFT_2(atan2pi) CANDOR_LIFT_2(copysign) CANDOR_LIFT_2(fdim) CANDOR_LIFT_2(fmax)
CANDOR_LIFT_2(fmin) CANDOR_LIFT_2(fmod) CANDOR_LIFT_2(hypot) CANDOR_LIFT_2(maxmag) CANDOR_LIFT_2(minmag)
CANDOR_LIFT_2(pow) CANDOR_LIFT_2(powr) CANDOR_LIFT_2(remainder) CANDOR_LIFT_2(isequal) CANDOR_LIFT_2(isgreater)
CANDOR_LIFT_2(isgreaterequal) CANDOR_LIFT_2(isless) CANDOR_LIFT_2(islessequal) CANDOR_LIFT_2(islessgreater)
CANDOR_LIFT_2(isnotequal) CANDOR_LIFT_2(isordered) CANDOR_LIFT_2(isunordered)
CANDOR_LIFT_3(mad)
CANDOR_LIFT(clamp) CANDOR_LIFT(degrees) CANDOR_LIFT(max) CANDOR_LIFT(min) CANDOR_LIFT(mix) CANDOR_LIFT(radians)
CANDOR_LIFT(sign) CANDOR_LIFT(step) CANDOR_LIFT(abs) CANDOR_LIFT(abs_diff) CANDOR_LIFT(add_sat)
CANDOR_LIFT(clz) CANDOR_LIFT(ctz) CANDOR_LIFT(hadd) CANDOR_LIFT(mad24) CANDOR_LIFT(mad_hi) CANDOR_LIFT(mad_sat)
CANDOR_LIFT(mul24) CANDOR_LIFT(mul_hi) CANDOR_LIFT(popcount) CANDOR_LIFT(rhadd) CANDOR_LIFT(rotate) CANDOR_LIFT(sub_sat)
CANDOR_LIFT(upsample)
CANDOR_LIFT_WITH_INT(ldexp) CANDOR_LIFT_WITH_INT(pown) CANDOR_LIFT_WITH_INT(rootn)
CANDOR_LIFT_AS(own_half, candor::detail::if_generic<A...>, smoothstep)
CANDOR_LIFT_OWN(fma) CANDOR_LIFT_OWN(isnormal) CANDOR_LIFT_OWN(nan) CANDOR_LIFT_OWN(nextafter)
CANDOR_LIFT_WITH_OUT(frexp) CANDOR_LIFT_WITH_OUT(lgamma_r) CANDOR_LIFT_WITH_OUT(modf) CANDOR_LIFT_WITH_OUT(sincos)
    // clang-format on

    template <class T, class Pointer, candor::detail::if_lifted<T> = 0>
    auto fract(const T& x, Pointer out) noexcept {
  auto rest = candor::detail::lift_with_out([](auto* to, auto each) { return sycl::fract(each, to); }, *out, x);
  // A half may have been rounded up to 1.
  return candor::detail::lift<candor::detail::lifting::own_half>(
      [](auto each) { return each == 1 ? candor::detail::neighbour(each, false) : each; }, rest);
}

template <class Pointer> half fract(half x, Pointer out) noexcept { return sycl::fract<half, Pointer, 0>(x, out); }

template <class A, class B, class Pointer, candor::detail::if_lifted<A, B> = 0>
auto remquo(const A& x, const B& y, Pointer out) noexcept {
  return candor::detail::lift_with_out([](auto* to, auto a, auto b) { return sycl::remquo(a, b, to); }, *out, x, y);
}
template <class Pointer> half remquo(half x, half y, Pointer out) noexcept {
  return sycl::remquo<half, half, Pointer>(x, y, out);
}

template <class A, class B, class C, candor::detail::if_generic<A, B, C> = 0>
auto bitselect(const A& zeros, const B& ones, const C& mask) noexcept {
  const auto choose = [](auto zero, auto one, auto which) {
    using bits = candor::detail::signed_like<decltype(zero)>;
    const auto in_mask = sycl::bit_cast<bits>(which);
    return sycl::bit_cast<decltype(zero)>(
        static_cast<bits>((sycl::bit_cast<bits>(zero) & ~in_mask) | (sycl::bit_cast<bits>(one) & in_mask)));
  };
  return candor::detail::lift<candor::detail::lifting::own_half>(choose, zeros, ones, mask);
}

template <class V> candor::detail::value_form<V> step(candor::detail::element_of<V> edge, const V& x) noexcept {
  return sycl::step(candor::detail::value_form<V>(edge), x);
}
template <class V>
candor::detail::value_form<V> smoothstep(candor::detail::element_of<V> from, candor::detail::element_of<V> to,
                                         const V& x) noexcept {
  return sycl::smoothstep(candor::detail::value_form<V>(from), candor::detail::value_form<V>(to), x);
}

template <class A, class B, class C, class V = candor::detail::value_form<A>,
          candor::detail::when<candor::detail::has_elements<C>> = 0>
V select(const A& if_false, const B& if_true, const C& condition) noexcept {
  return candor::detail::generate<V>(
      [&](int i) { return candor::detail::is_set(condition[i]) ? if_true[i] : if_false[i]; });
}

/// They give a bool for a scalar or an marray, and an int for a vec.
#define CANDOR_VOTE(name, decisive)                                                                                    \
  template <class T, candor::detail::when<std::is_integral_v<T>> = 0> bool name(T x) noexcept {                        \
    return candor::detail::is_set(x);                                                                                  \
  }                                                                                                                    \
  template <class T, class Truth = typename candor::detail::shape_of<T>::truth>                                        \
  std::conditional_t<std::is_same_v<Truth, bool>, bool, int> name(const T& x) noexcept {                               \
    for (int i = 0; i < candor::detail::shape_of<T>::count; ++i)                                                       \
      if (candor::detail::is_set(x[i]) == (decisive)) return decisive;                                                 \
    return !(decisive);                                                                                                \
  }
CANDOR_VOTE(any, true)
CANDOR_VOTE(all, false)

/// The standard lets these be less precise. Candor's are not.
namespace native {
using sycl::cos;
using sycl::exp;
using sycl::exp10;
using sycl::exp2;
using sycl::log;
using sycl::log10;
using sycl::log2;
using sycl::powr;
using sycl::rsqrt;
using sycl::sin;
using sycl::sqrt;
using sycl::tan;
template <class = void> float divide(float x, float y) noexcept { return x / y; }
template <class = void> float recip(float x) noexcept { return 1 / x; }
template <class A, class B> candor::detail::operands<A, B> divide(const A& x, const B& y) noexcept { return x / y; }
template <class T> candor::detail::value_form<T> recip(const T& x) noexcept { return 1 / x; }
} // namespace native

namespace half_precision {
using namespace native;
} // namespace half_precision

} // namespace sycl

#undef CANDOR_LIFT_AS
#undef CANDOR_LIFT_REAL
#undef CANDOR_HALF
#undef CANDOR_LIFT
#undef CANDOR_LIFT_1
#undef CANDOR_LIFT_2
#undef CANDOR_LIFT_3
#undef CANDOR_LIFT_WITH_INT
#undef CANDOR_LIFT_OWN
#undef CANDOR_LIFT_WITH_OUT
#undef CANDOR_VOTE
