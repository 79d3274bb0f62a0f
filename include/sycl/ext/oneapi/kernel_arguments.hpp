// Two more kinds of argument for `set_arg`.
#pragma once

#include <sycl/detail/buffer_core.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/detail/graph_names.hpp>
#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::ext::oneapi::experimental {

/// The bytes of an argument of any type. They are copied by `set_arg`.
class raw_kernel_arg {
public:
  raw_kernel_arg(const void* bytes, std::size_t count) : bytes_(bytes), count_(count) {}

private:
  friend class sycl::handler;
  friend class dynamic_parameter<raw_kernel_arg>;

  const void* bytes_;
  std::size_t count_;
};

struct indeterminate_t {};
inline constexpr indeterminate_t indeterminate;

/// Local memory that acts as a reference to a `T`. The layout is the same for every `T`, so that one of `char[]` can
/// be the argument for any.
template <class T, class = empty_properties_t> class work_group_memory {
  static constexpr bool is_unbounded = std::is_array_v<T> && std::extent_v<T> == 0;

public:
  using value_type = std::remove_all_extents_t<T>;

  work_group_memory(const indeterminate_t&) {}

  template <bool Unbounded = is_unbounded, candor::detail::when<!Unbounded> = 0>
  work_group_memory(handler& group) : work_group_memory(group, 1, sizeof(T)) {}

  template <bool Unbounded = is_unbounded, candor::detail::when<Unbounded> = 0>
  work_group_memory(std::size_t count, handler& group)
      : work_group_memory(group, count, sizeof(std::remove_extent_t<T>)) {}

  operator T&() const { return *operator&(); }
  T* operator&() const { return reinterpret_cast<T*>(static_cast<char*>(__candor_local_memory()) + binding_.offset); }

  template <class U = T, candor::detail::when<!std::is_array_v<U>> = 0>
  const work_group_memory& operator=(const value_type& value) const { // NOLINT(misc-unconventional-assign-operator)
    *operator&() = value;
    return *this;
  }

  template <access::decorated Decoration = access::decorated::no>
  local_ptr<value_type, Decoration> get_multi_ptr() const {
    return local_ptr<value_type, Decoration>(reinterpret_cast<value_type*>(operator&()));
  }

private:
  friend class sycl::handler;

  work_group_memory(handler& group, std::size_t count, std::size_t size)
      : binding_(candor::detail::bind_local(group, {{1, 1, count}}, size, alignof(value_type))), bytes_(count * size) {}

  candor::detail::local_binding binding_;
  std::size_t bytes_ = 0;
};

} // namespace sycl::ext::oneapi::experimental
