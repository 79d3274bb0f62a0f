#pragma once

#include <sycl/half.hpp>

#include <functional>
#include <limits>
#include <type_traits>

namespace sycl {

using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::logical_and;
using std::logical_or;
using std::multiplies;
using std::plus;

template <class T = void> struct minimum {
  T operator()(const T& x, const T& y) const { return y < x ? y : x; }
};
template <> struct minimum<void> {
  using is_transparent = void;
  template <class T, class U> std::common_type_t<T, U> operator()(const T& x, const U& y) const {
    return y < x ? y : x;
  }
};

template <class T = void> struct maximum {
  T operator()(const T& x, const T& y) const { return x < y ? y : x; }
};
template <> struct maximum<void> {
  using is_transparent = void;
  template <class T, class U> std::common_type_t<T, U> operator()(const T& x, const U& y) const {
    return x < y ? y : x;
  }
};

} // namespace sycl

namespace candor::detail {

template <class Operation, template <class> class Family> inline constexpr bool is_operation = false;
template <class T, template <class> class Family> inline constexpr bool is_operation<Family<T>, Family> = true;

/// Returns the identity of the operation, or void if the standard defines none.
template <class Op, class T> constexpr auto identity_of() {
  using limits = std::numeric_limits<T>;
  if constexpr (!std::is_arithmetic_v<T> && !is_real<T>)
    return;
  else if constexpr (is_operation<Op, std::plus> ||
                     (std::is_integral_v<T> && (is_operation<Op, std::bit_or> || is_operation<Op, std::bit_xor>)))
    return T{};
  else if constexpr (is_operation<Op, std::multiplies>)
    return T{1};
  else if constexpr (is_operation<Op, sycl::minimum>)
    return limits::has_infinity ? limits::infinity() : (limits::max)();
  else if constexpr (is_operation<Op, sycl::maximum>)
    return limits::has_infinity ? static_cast<T>(-limits::infinity()) : limits::lowest();
  else if constexpr (std::is_integral_v<T> && is_operation<Op, std::bit_and>)
    return static_cast<T>(-1);
  else if constexpr (std::is_same_v<T, bool> &&
                     (is_operation<Op, std::logical_and> || is_operation<Op, std::logical_or>))
    return is_operation<Op, std::logical_and>;
}

} // namespace candor::detail

namespace sycl {

template <class Operation, class T>
struct has_known_identity
    : std::bool_constant<
          !std::is_void_v<decltype(candor::detail::identity_of<std::decay_t<Operation>, std::remove_cv_t<T>>())>> {};
template <class Operation, class T>
inline constexpr bool has_known_identity_v = has_known_identity<Operation, T>::value;

template <class Operation, class T> struct known_identity {
  static constexpr T value = candor::detail::identity_of<std::decay_t<Operation>, std::remove_cv_t<T>>();
};
template <class Operation, class T> inline constexpr T known_identity_v = known_identity<Operation, T>::value;

} // namespace sycl
