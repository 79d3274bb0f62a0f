#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <type_traits>
#include <variant>

namespace sycl {

/// A kernel's captures are copied as bytes. Specialize this trait for a type of yours that is safe to copy in that way
/// although it is not trivially copyable.
template <class T> struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class T> struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class T> struct is_device_copyable<volatile T> : is_device_copyable<T> {};
template <class T> struct is_device_copyable<const volatile T> : is_device_copyable<T> {};

template <class T, std::size_t N> struct is_device_copyable<T[N]> : is_device_copyable<T> {};
template <class T, std::size_t N> struct is_device_copyable<const T[N]> : is_device_copyable<T> {};
template <class T, std::size_t N> struct is_device_copyable<volatile T[N]> : is_device_copyable<T> {};
template <class T, std::size_t N> struct is_device_copyable<const volatile T[N]> : is_device_copyable<T> {};
template <class T, std::size_t N>
struct is_device_copyable<std::array<T, N>> : std::bool_constant<N == 0 || is_device_copyable<T>::value> {};
template <class T> struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};
template <class... T>
struct is_device_copyable<std::tuple<T...>> : std::bool_constant<(is_device_copyable<T>::value && ...)> {};
template <class A, class B> struct is_device_copyable<std::pair<A, B>> : is_device_copyable<std::tuple<A, B>> {};
template <class... T> struct is_device_copyable<std::variant<T...>> : is_device_copyable<std::tuple<T...>> {};

template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

} // namespace sycl
