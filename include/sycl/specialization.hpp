#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/detail/runtime.hpp>

namespace sycl {

template <class T> class specialization_id {
public:
  using value_type = T;

  template <class... Args, candor::detail::when<std::is_constructible_v<T, Args...>> = 0>
  explicit constexpr specialization_id(Args&&... arguments) : impl_(std::forward<Args>(arguments)...) {}

  specialization_id(const specialization_id&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;

private:
  friend struct candor::detail::private_access;

  T impl_; ///< The default value.
};

} // namespace sycl

namespace candor::detail {

template <auto& Id> using value_of = typename std::remove_reference_t<decltype(Id)>::value_type;

/// Returns the constant's value from `bytes`, or its default value if `bytes` is null.
template <auto& Id> value_of<Id> value_or_default(const void* bytes) {
  value_of<Id> value = private_access::impl(Id);
  if (bytes) __builtin_memcpy(static_cast<void*>(&value), bytes, sizeof value);
  return value;
}

} // namespace candor::detail

namespace sycl {

class kernel_handler {
public:
  /// The result is a true constant for a kernel's first few sets of values, and for those that it has often.
  template <auto& Id> candor::detail::value_of<Id> get_specialization_constant() const {
    return candor::detail::value_or_default<Id>(__candor_specialization(&Id));
  }

private:
  friend struct candor::detail::private_access;
  explicit kernel_handler(candor::detail::internal) {}
};

} // namespace sycl
