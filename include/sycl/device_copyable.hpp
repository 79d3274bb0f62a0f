#pragma once

#include <type_traits>

#define SYCL_DEVICE_COPYABLE 1

namespace sycl {

/// A kernel's captures are copied as bytes. Specialise this for a type of yours for which that is right although
/// it is not trivially copyable.
template <class T> struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class T> struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

} // namespace sycl
