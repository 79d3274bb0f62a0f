// sycl_ext_oneapi_work_group_static: variables in local memory that are declared like any other.
#pragma once

#include <type_traits>

namespace sycl::ext::oneapi::experimental {

/// The plugin knows this class by its name, and moves each variable of it into local memory. A variable in a function
/// counts as static, so all calls of the function share it.
template <class T> class work_group_static final {
  static_assert(std::is_trivially_default_constructible_v<T> && std::is_trivially_destructible_v<T>,
                "a work_group_static is never constructed or destroyed; use group_local_memory for this type");
  static_assert(alignof(T) <= 128, "local memory is aligned to 128 bytes at most");

public:
  work_group_static() = default;
  work_group_static(const work_group_static&) = delete;
  work_group_static& operator=(const work_group_static&) = delete;

  operator T&() const noexcept { return value_; }
  T* operator&() const noexcept { return __builtin_addressof(value_); }

  template <class U = T, std::enable_if_t<!std::is_array_v<U>, int> = 0>
  const work_group_static& operator=(const T& value) const noexcept { // NOLINT(misc-unconventional-assign-operator)
    value_ = value;
    return *this;
  }

private:
  mutable T value_;
};

} // namespace sycl::ext::oneapi::experimental
