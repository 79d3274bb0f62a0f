#pragma once

#include <sycl/detail/elementwise.hpp>
#include <sycl/half.hpp>

#include <functional>
#include <limits>
#include <type_traits>

namespace sycl {

using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::multiplies;
using std::plus;

/// These differ from their namesakes in `std`, which return a bool for every `T`.
template <class T = void> struct logical_and {
  constexpr T operator()(const T& x, const T& y) const { return x && y; }
};
template <> struct logical_and<void> : std::logical_and<> {};

template <class T = void> struct logical_or {
  constexpr T operator()(const T& x, const T& y) const { return x || y; }
};
template <> struct logical_or<void> : std::logical_or<> {};

#define CANDOR_EXTREMUM(name, prefers_y)                                                                               \
  template <class T = void> struct name {                                                                              \
    constexpr T operator()(const T& x, const T& y) const {                                                             \
      if constexpr (candor::detail::has_elements<T>)                                                                   \
        return candor::detail::generate<T>([&](int i) { return name<typename T::value_type>()(x[i], y[i]); });         \
      else                                                                                                             \
        return (prefers_y) ? y : x;                                                                                    \
    }                                                                                                                  \
  };                                                                                                                   \
  template <> struct name<void> {                                                                                      \
    using is_transparent = void;                                                                                       \
    template <class T, class U> constexpr std::common_type_t<T, U> operator()(const T& x, const U& y) const {          \
      if constexpr (candor::detail::has_elements<T>)                                                                   \
        return name<T>()(x, y);                                                                                        \
      else                                                                                                             \
        return (prefers_y) ? y : x;                                                                                    \
    }                                                                                                                  \
  };
CANDOR_EXTREMUM(minimum, y < x)
CANDOR_EXTREMUM(maximum, x < y)
#undef CANDOR_EXTREMUM

} // namespace sycl

namespace candor::detail {

template <class Operation, template <class> class Family> inline constexpr bool is_operation = false;
template <class T, template <class> class Family> inline constexpr bool is_operation<Family<T>, Family> = true;

/// This is true for `std::complex` and for DPC++'s own complex class, whose headers are too slow to include here.
template <class T, class = void> inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool
    is_complex<T, std::enable_if_t<is_real<typename T::value_type> &&
                                   std::is_same_v<decltype(std::declval<const T&>().imag()), typename T::value_type>>> =
        true;

template <class Op, class T> constexpr auto identity_of_number() {
  using limits = std::numeric_limits<T>;
  constexpr bool has_bits = std::is_integral_v<T> || std::is_same_v<T, std::byte>;
  if constexpr (is_operation<Op, std::plus> ||
                (has_bits && (is_operation<Op, std::bit_or> || is_operation<Op, std::bit_xor>)))
    return T{};
  else if constexpr (has_bits && is_operation<Op, std::bit_and>)
    return static_cast<T>(-1);
  else if constexpr (std::is_same_v<T, std::byte>)
    return;
  else if constexpr (is_operation<Op, std::multiplies>)
    return T{1};
  else if constexpr (is_operation<Op, sycl::minimum>)
    return limits::has_infinity ? limits::infinity() : (limits::max)();
  else if constexpr (is_operation<Op, sycl::maximum>)
    return limits::has_infinity ? static_cast<T>(-limits::infinity()) : limits::lowest();
  else if constexpr (std::is_same_v<T, bool> &&
                     (is_operation<Op, sycl::logical_and> || is_operation<Op, std::logical_and>))
    return true;
  else if constexpr (std::is_same_v<T, bool> &&
                     (is_operation<Op, sycl::logical_or> || is_operation<Op, std::logical_or>))
    return false;
}

/// Returns the identity of the operation, or void if none is known. As in DPC++, vectors and sums of complex numbers
/// have one, although the standard lists only scalars.
template <class Op, class T> constexpr auto identity_of() {
  if constexpr (has_elements<T>) {
    if constexpr (!std::is_void_v<decltype(identity_of<Op, element_of<T>>())>)
      return T(identity_of<Op, element_of<T>>());
  } else if constexpr (is_complex<T>) {
    if constexpr (is_operation<Op, std::plus>) return T{};
  } else if constexpr (std::is_arithmetic_v<T> || is_real<T> || std::is_same_v<T, std::byte>) {
    return identity_of_number<Op, T>();
  }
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
