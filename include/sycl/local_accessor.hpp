#pragma once

#include <sycl/detail/buffer_core.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/detail/element_access.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl {

template <class T, int Dimensions>
class local_accessor : public candor::detail::element_access<local_accessor<T, Dimensions>, T, Dimensions> {
  using base = candor::detail::element_access<local_accessor, T, Dimensions>;
  static constexpr int rank = candor::detail::at_least_one(Dimensions);

public:
  template <access::decorated Decoration> using accessor_ptr = local_ptr<T, Decoration>;
  using base::operator=;

  local_accessor() = default;

  template <int D = Dimensions, candor::detail::when<D == 0> = 0>
  local_accessor(handler& group, const property_list& = {}) : range_(1), binding_(bind(group)) {}

  template <int D = Dimensions, candor::detail::when<(D > 0)> = 0>
  local_accessor(range<rank> extent, handler& group, const property_list& = {})
      : range_(extent), binding_(bind(group)) {}

  template <class U, candor::detail::when<std::is_same_v<const U, T>> = 0>
  local_accessor(const local_accessor<U, Dimensions>& other) : range_(other.range_), binding_(other.binding_) {}

  template <access::decorated Decoration> accessor_ptr<Decoration> get_multi_ptr() const noexcept {
    return accessor_ptr<Decoration>(first());
  }
  local_ptr<T> get_pointer() const noexcept { return first(); }
  CANDOR_PROPERTY_QUERIES(property_list())

private:
  friend base;
  template <class, int> friend class local_accessor;

  candor::detail::local_binding bind(handler& group) const {
    return candor::detail::bind_local(group, candor::detail::triple::of(range_), sizeof(T), alignof(T));
  }

  T* first() const noexcept {
    return reinterpret_cast<T*>(static_cast<char*>(__candor_local_memory()) + binding_.offset);
  }
  range<rank> box() const noexcept { return range_; }
  range<rank> whole() const noexcept { return range_; }
  std::uint64_t identity() const noexcept { return binding_.accessor; }

  range<rank> range_;
  candor::detail::local_binding binding_;
};

} // namespace sycl

template <class T, int D> struct std::hash<sycl::local_accessor<T, D>> : sycl::local_accessor<T, D>::hash {};
