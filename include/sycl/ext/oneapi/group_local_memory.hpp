// Local memory that a kernel declares itself. Each call in the source gives an object of its own.
#pragma once

#include <sycl/group.hpp>

#include <new>

namespace candor::detail {

/// Makes an array an object that can be initialised.
template <class T> struct local_variable {
  static_assert(std::is_trivially_destructible_v<T>, "an object in local memory is never destroyed");
  static_assert(alignof(T) <= 128, "local memory is aligned to 128 bytes at most");

  /// The group's leader calls `initialize(address)`.
  template <int D, class Initialize> static auto make(sycl::group<D> group, const Initialize& initialize) noexcept {
    auto* variable = static_cast<local_variable*>(__candor_local_variable(sizeof(T), alignof(T)));
    if constexpr (!std::is_null_pointer_v<Initialize>) {
      if (group.leader()) initialize(variable);
      __candor_barrier();
    }
    return sycl::local_ptr<T>(&variable->value);
  }

  T value;
};

} // namespace candor::detail

namespace sycl::ext::oneapi {

template <class T, int D, class... Args> local_ptr<T> group_local_memory(group<D> group, Args&&... arguments) noexcept {
  using variable = candor::detail::local_variable<T>;
  return variable::make(group, [&](void* place) {
    if constexpr (std::is_array_v<T>)
      new (place) variable{{std::forward<Args>(arguments)...}};
    else if constexpr (std::is_constructible_v<T, Args...>)
      new (place) variable{T(std::forward<Args>(arguments)...)};
    else
      new (place) variable{T{std::forward<Args>(arguments)...}};
  });
}

template <class T, int D> local_ptr<T> group_local_memory_for_overwrite(group<D> group) noexcept {
  using variable = candor::detail::local_variable<T>;
  if constexpr (std::is_trivially_default_constructible_v<T>)
    return variable::make(group, nullptr);
  else
    return variable::make(group, [](void* place) { new (place) variable; });
}

} // namespace sycl::ext::oneapi
