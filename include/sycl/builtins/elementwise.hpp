// This header extends the scalar built-in functions to half, vec and marray, by applying them to each element. A half
// is computed as a float.
#pragma once

#include <sycl/builtins/integer.hpp>
#include <sycl/marray.hpp>
#include <sycl/vec.hpp>

namespace candor::detail {

template <class T> inline constexpr bool is_half = std::is_same_v<T, sycl::half>;

/// Enables an overload if an argument is a vec or an marray, or if one is a half and none is a wider floating-point
/// type.
template <class... A>
using if_elementwise = when<(has_elements<A> || ...) || ((is_half<A> || ...) && !(std::is_floating_point_v<A> || ...))>;

template <class A, class... Rest>
inline constexpr bool are_equal_scalars =
    sizeof...(Rest) > 0 && std::is_arithmetic_v<A> && (std::is_same_v<A, Rest> && ...);

/// Enables an overload for a vec or an marray, for halves, or for scalars of one type. The last case exists because the
/// standard lets a caller name the type of each argument.
template <class... A>
using if_generic = when<(has_elements<A> || ...) || (is_half<A> && ...) || are_equal_scalars<A...>>;

/// The arguments of `upsample` may differ in sign.
template <class... A> inline constexpr bool are_integer_halves = false;
template <class High, class Low>
inline constexpr bool are_integer_halves<High, Low> =
    std::is_integral_v<High> && std::is_unsigned_v<Low> && sizeof(High) == sizeof(Low);
template <class... A> using if_upsampled = when<(has_elements<A> || ...) || are_integer_halves<A...>>;

template <class A, class... Rest> constexpr auto leading_shape() {
  if constexpr (has_elements<A>)
    return shape_of<A>();
  else
    return leading_shape<Rest...>();
}

/// This says how the arguments are converted before the scalar function is called.
enum class conversion {
  same_type, ///< A scalar argument is converted to the element type.
  with_int,  ///< The last argument is an int.
  keep_half  ///< Halves stay halves, because the function has an overload for them.
};

template <conversion How, class F, class... A> auto call_scalar(const F& f, A... x) {
  if constexpr (How == conversion::keep_half || !(is_half<A> || ...)) {
    return f(x...);
  } else {
    const auto result =
        f(static_cast<std::conditional_t<How == conversion::same_type, float, at_least_float<A>>>(x)...);
    return static_cast<
        std::conditional_t<std::is_same_v<decltype(result), const float>, sycl::half, plain<decltype(result)>>>(result);
  }
}

template <conversion How, class Element, class T> auto argument_at(const T& x, int index) {
  if constexpr (has_elements<T>)
    return x[index];
  else
    return static_cast<std::conditional_t<How == conversion::with_int, int, Element>>(x);
}

template <conversion How, class F, class... A> auto apply_elementwise(const F& f, const A&... x) {
  if constexpr (!(has_elements<A> || ...)) {
    return call_scalar<How>(f, x...);
  } else {
    using shape = decltype(leading_shape<A...>());
    static_assert(((!has_elements<A> || shape_of<A>::count == shape::count) && ...), "the arguments differ in size");
    const auto at = [&](int i) { return call_scalar<How>(f, argument_at<How, typename shape::element>(x, i)...); };
    if constexpr (std::is_same_v<decltype(at(0)), bool>)
      return generate<mask_of<typename shape::value>>([&](int i) { return at(i) ? shape::true_value : 0; });
    else
      return generate<typename shape::template with<decltype(at(0))>>(at);
  }
}

/// Applies a function that writes a second result to `out`.
template <class F, class Out, class T, class... Rest>
auto apply_with_output(const F& f, Out& out, const T& x, const Rest&... rest) {
  if constexpr (has_elements<T>) {
    return generate<value_form<T>>([&](int i) { return apply_with_output(f, out[i], x[i], rest[i]...); });
  } else {
    at_least_float<Out> second{};
    const auto first =
        static_cast<T>(f(&second, static_cast<at_least_float<T>>(x), static_cast<at_least_float<T>>(rest)...));
    out = static_cast<Out>(second);
    return first;
  }
}

/// Returns whether an element counts as true. For an element of a vec, the most significant bit decides.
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
  if (x == y) return y;
  return sycl::isunordered(float(x), float(y)) ? x + y : candor::detail::neighbour(x, y > x);
}
template <class T = half, candor::detail::when<candor::detail::is_half<T>> = 0>
T fma(candor::detail::as_given<T> a, candor::detail::as_given<T> b, candor::detail::as_given<T> c) noexcept {
  return candor::detail::math::fma_to_odd(a, b, c);
}
template <class T = half, candor::detail::when<candor::detail::is_half<T>> = 0>
T smoothstep(candor::detail::as_given<T> from, candor::detail::as_given<T> to, candor::detail::as_given<T> x) noexcept {
  const T t = sycl::clamp<float>((x - from) / (to - from), 0, 1); // The standard's formula rounds at each step.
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

#define CANDOR_EXTEND_AS(how, condition, name)                                                                         \
  template <class... A, condition = 0> auto name(const A&... x) noexcept {                                             \
    return candor::detail::apply_elementwise<candor::detail::conversion::how>(                                         \
        [](auto... each) { return sycl::name(each...); }, x...);                                                       \
  }
/// The second overload accepts any argument that converts to a half.
#define CANDOR_EXTEND_REAL(how, name, parameters, ...)                                                                 \
  CANDOR_EXTEND_AS(how, candor::detail::if_elementwise<A...>, name)                                                    \
  template <class T = half, candor::detail::when<candor::detail::is_half<T>> = 0> auto name parameters noexcept {      \
    return candor::detail::apply_elementwise<candor::detail::conversion::how>(                                         \
        [](auto... each) { return sycl::name(each...); }, __VA_ARGS__);                                                \
  }
#define CANDOR_HALF candor::detail::as_given<T>
#define CANDOR_EXTEND_1(name) CANDOR_EXTEND_REAL(same_type, name, (CANDOR_HALF x), x)
#define CANDOR_EXTEND_2(name) CANDOR_EXTEND_REAL(same_type, name, (CANDOR_HALF x, CANDOR_HALF y), x, y)
#define CANDOR_EXTEND_3(name)                                                                                          \
  CANDOR_EXTEND_REAL(same_type, name, (CANDOR_HALF x, CANDOR_HALF y, CANDOR_HALF z), x, y, z)
#define CANDOR_EXTEND_WITH_INT(name) CANDOR_EXTEND_REAL(with_int, name, (CANDOR_HALF x, int n), x, n)
#define CANDOR_EXTEND(name) CANDOR_EXTEND_AS(same_type, candor::detail::if_generic<A...>, name)
#define CANDOR_EXTEND_TO_VECTORS(name)                                                                                 \
  CANDOR_EXTEND_AS(keep_half, candor::detail::when<(candor::detail::has_elements<A> || ...)>, name)
#define CANDOR_EXTEND_WITH_OUT(name)                                                                                   \
  template <class T, class Pointer, candor::detail::if_elementwise<T> = 0>                                             \
  auto name(const T& x, Pointer out) noexcept {                                                                        \
    return candor::detail::apply_with_output([](auto* to, auto each) { return sycl::name(each, to); }, *out, x);       \
  }                                                                                                                    \
  template <class Pointer> half name(half x, Pointer out) noexcept { return sycl::name<half, Pointer, 0>(x, out); }

// clang-format off
CANDOR_EXTEND_1(acos) CANDOR_EXTEND_1(acosh) CANDOR_EXTEND_1(acospi) CANDOR_EXTEND_1(asin) CANDOR_EXTEND_1(asinh)
CANDOR_EXTEND_1(asinpi) CANDOR_EXTEND_1(atan) CANDOR_EXTEND_1(atanh) CANDOR_EXTEND_1(atanpi) CANDOR_EXTEND_1(cbrt)
CANDOR_EXTEND_1(ceil) CANDOR_EXTEND_1(cos) CANDOR_EXTEND_1(cosh) CANDOR_EXTEND_1(cospi) CANDOR_EXTEND_1(erf)
CANDOR_EXTEND_1(erfc) CANDOR_EXTEND_1(exp) CANDOR_EXTEND_1(exp10) CANDOR_EXTEND_1(exp2) CANDOR_EXTEND_1(expm1)
CANDOR_EXTEND_1(fabs) CANDOR_EXTEND_1(floor) CANDOR_EXTEND_1(ilogb) CANDOR_EXTEND_1(lgamma) CANDOR_EXTEND_1(log)
CANDOR_EXTEND_1(log10) CANDOR_EXTEND_1(log1p) CANDOR_EXTEND_1(log2) CANDOR_EXTEND_1(logb) CANDOR_EXTEND_1(rint)
CANDOR_EXTEND_1(round) CANDOR_EXTEND_1(rsqrt) CANDOR_EXTEND_1(sin) CANDOR_EXTEND_1(sinh) CANDOR_EXTEND_1(sinpi)
CANDOR_EXTEND_1(sqrt) CANDOR_EXTEND_1(tan) CANDOR_EXTEND_1(tanh) CANDOR_EXTEND_1(tanpi) CANDOR_EXTEND_1(tgamma)
CANDOR_EXTEND_1(trunc) CANDOR_EXTEND_1(isfinite) CANDOR_EXTEND_1(isinf) CANDOR_EXTEND_1(isnan) CANDOR_EXTEND_1(signbit)
CANDOR_EXTEND_2(atan2) CANDOR_EXTEND_2(atan2pi) CANDOR_EXTEND_2(copysign) CANDOR_EXTEND_2(fdim) CANDOR_EXTEND_2(fmax)
CANDOR_EXTEND_2(fmin) CANDOR_EXTEND_2(fmod) CANDOR_EXTEND_2(hypot) CANDOR_EXTEND_2(maxmag) CANDOR_EXTEND_2(minmag)
CANDOR_EXTEND_2(pow) CANDOR_EXTEND_2(powr) CANDOR_EXTEND_2(remainder) CANDOR_EXTEND_2(isequal)
CANDOR_EXTEND_2(isgreater) CANDOR_EXTEND_2(isgreaterequal) CANDOR_EXTEND_2(isless) CANDOR_EXTEND_2(islessequal)
CANDOR_EXTEND_2(islessgreater) CANDOR_EXTEND_2(isnotequal) CANDOR_EXTEND_2(isordered) CANDOR_EXTEND_2(isunordered)
CANDOR_EXTEND_3(mad)
CANDOR_EXTEND(clamp) CANDOR_EXTEND(degrees) CANDOR_EXTEND(max) CANDOR_EXTEND(min) CANDOR_EXTEND(mix)
CANDOR_EXTEND(radians) CANDOR_EXTEND(sign) CANDOR_EXTEND(step) CANDOR_EXTEND(abs) CANDOR_EXTEND(abs_diff)
CANDOR_EXTEND(add_sat) CANDOR_EXTEND(clz) CANDOR_EXTEND(ctz) CANDOR_EXTEND(hadd) CANDOR_EXTEND(mad24)
CANDOR_EXTEND(mad_hi) CANDOR_EXTEND(mad_sat) CANDOR_EXTEND(mul24) CANDOR_EXTEND(mul_hi) CANDOR_EXTEND(popcount)
CANDOR_EXTEND(rhadd) CANDOR_EXTEND(rotate) CANDOR_EXTEND(sub_sat)
CANDOR_EXTEND_AS(same_type, candor::detail::if_upsampled<A...>, upsample)
CANDOR_EXTEND_WITH_INT(ldexp) CANDOR_EXTEND_WITH_INT(pown) CANDOR_EXTEND_WITH_INT(rootn)
CANDOR_EXTEND_AS(keep_half, candor::detail::if_generic<A...>, smoothstep)
CANDOR_EXTEND_TO_VECTORS(fma) CANDOR_EXTEND_TO_VECTORS(isnormal) CANDOR_EXTEND_TO_VECTORS(nan)
CANDOR_EXTEND_TO_VECTORS(nextafter)
CANDOR_EXTEND_WITH_OUT(frexp) CANDOR_EXTEND_WITH_OUT(lgamma_r) CANDOR_EXTEND_WITH_OUT(modf)
CANDOR_EXTEND_WITH_OUT(sincos)

template <class T, class Pointer, candor::detail::if_elementwise<T> = 0>
auto fract(const T& x, Pointer out) noexcept {
  auto rest = candor::detail::apply_with_output([](auto* to, auto each) { return sycl::fract(each, to); }, *out, x);
  // Converting the fraction to a half may have rounded it up to 1, which is out of range.
  return candor::detail::apply_elementwise<candor::detail::conversion::keep_half>(
      [](auto each) { return each == 1 ? candor::detail::neighbour(each, false) : each; }, rest);
}

// clang-format on

/// With `std` in scope, std::max and its like would be a better match than the general overloads above. These are more
/// specialized still.
#define CANDOR_PREFER_TO_STD(Class, Size)                                                                              \
  template <class T, Size N, class V = Class<T, N>> V max(const Class<T, N>& x, const Class<T, N>& y) noexcept {       \
    return sycl::max<V, V>(x, y);                                                                                      \
  }                                                                                                                    \
  template <class T, Size N, class V = Class<T, N>> V min(const Class<T, N>& x, const Class<T, N>& y) noexcept {       \
    return sycl::min<V, V>(x, y);                                                                                      \
  }                                                                                                                    \
  template <class T, Size N, class V = Class<T, N>>                                                                    \
  V clamp(const Class<T, N>& x, const Class<T, N>& low, const Class<T, N>& high) noexcept {                            \
    return sycl::clamp<V, V, V>(x, low, high);                                                                         \
  }
CANDOR_PREFER_TO_STD(vec, int)
CANDOR_PREFER_TO_STD(marray, std::size_t)
#undef CANDOR_PREFER_TO_STD

template <class Pointer> half fract(half x, Pointer out) noexcept { return sycl::fract<half, Pointer, 0>(x, out); }

template <class A, class B, class Pointer, candor::detail::if_elementwise<A, B> = 0>
auto remquo(const A& x, const B& y, Pointer out) noexcept {
  return candor::detail::apply_with_output([](auto* to, auto a, auto b) { return sycl::remquo(a, b, to); }, *out, x, y);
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
  return candor::detail::apply_elementwise<candor::detail::conversion::keep_half>(choose, zeros, ones, mask);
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

/// `any` and `all` return a bool for a scalar or an marray, and an int for a vec.
#define CANDOR_ANY_OR_ALL(name, decisive)                                                                              \
  template <class T, candor::detail::when<std::is_integral_v<T>> = 0> bool name(T x) noexcept {                        \
    return candor::detail::is_set(x);                                                                                  \
  }                                                                                                                    \
  template <class T, class MaskElement = typename candor::detail::shape_of<T>::mask_element>                           \
  std::conditional_t<std::is_same_v<MaskElement, bool>, bool, int> name(const T& x) noexcept {                         \
    for (int i = 0; i < candor::detail::shape_of<T>::count; ++i)                                                       \
      if (candor::detail::is_set(x[i]) == (decisive)) return decisive;                                                 \
    return !(decisive);                                                                                                \
  }
CANDOR_ANY_OR_ALL(any, true)
CANDOR_ANY_OR_ALL(all, false)

/// The standard allows these functions to be less precise, and has them only for floats. Those of doubles are precise.
namespace native {
#define CANDOR_EXTEND_NATIVE(name)                                                                                     \
  template <class... A, candor::detail::if_elementwise<A...> = 0> auto name(const A&... x) noexcept {                  \
    return candor::detail::apply_elementwise<candor::detail::conversion::same_type>(                                   \
        [](auto... each) { return native::name(each...); }, x...);                                                     \
  }
#define CANDOR_NATIVE(name, precise)                                                                                   \
  template <class = void> float name(float x) noexcept { return __candor_approximate(precise(x)); }                    \
  template <class = void> double name(double x) noexcept { return sycl::name(x); }                                     \
  template <class T, candor::detail::when<std::is_integral_v<T>> = 0> float name(T x) noexcept {                       \
    return native::name(static_cast<float>(x));                                                                        \
  }                                                                                                                    \
  CANDOR_EXTEND_NATIVE(name)
CANDOR_NATIVE(cos, __builtin_cosf)
CANDOR_NATIVE(exp, __builtin_expf)
CANDOR_NATIVE(exp10, __builtin_exp10f)
CANDOR_NATIVE(exp2, __builtin_exp2f)
CANDOR_NATIVE(log, __builtin_logf)
CANDOR_NATIVE(log10, __builtin_log10f)
CANDOR_NATIVE(log2, __builtin_log2f)
CANDOR_NATIVE(rsqrt, __candor_rsqrt)
CANDOR_NATIVE(sin, __builtin_sinf)
CANDOR_NATIVE(sqrt, __builtin_sqrtf)
CANDOR_NATIVE(tan, __builtin_tanf)

template <class = void> float powr(float x, float y) noexcept { return __candor_approximate(__builtin_powf(x, y)); }
template <class = void> double powr(double x, double y) noexcept { return sycl::powr(x, y); }
template <class T, class U, candor::detail::when<std::is_integral_v<T> && std::is_integral_v<U>> = 0>
float powr(T x, U y) noexcept {
  return native::powr(static_cast<float>(x), static_cast<float>(y));
}
CANDOR_EXTEND_NATIVE(powr)
#undef CANDOR_NATIVE
#undef CANDOR_EXTEND_NATIVE

template <class = void> float divide(float x, float y) noexcept { return __candor_approximate(x / y); }
template <class = void> float recip(float x) noexcept { return __candor_approximate(1 / x); }
template <class A, class B> candor::detail::operands<A, B> divide(const A& x, const B& y) noexcept { return x / y; }
template <class T> candor::detail::value_form<T> recip(const T& x) noexcept { return 1 / x; }
} // namespace native

namespace half_precision {
using namespace native;
} // namespace half_precision

} // namespace sycl

#undef CANDOR_EXTEND_AS
#undef CANDOR_EXTEND_REAL
#undef CANDOR_HALF
#undef CANDOR_EXTEND
#undef CANDOR_EXTEND_1
#undef CANDOR_EXTEND_2
#undef CANDOR_EXTEND_3
#undef CANDOR_EXTEND_WITH_INT
#undef CANDOR_EXTEND_TO_VECTORS
#undef CANDOR_EXTEND_WITH_OUT
#undef CANDOR_ANY_OR_ALL
