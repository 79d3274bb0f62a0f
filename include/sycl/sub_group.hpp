#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

/// A sub-group consists of work-items with consecutive local linear ids. Only the last sub-group of a work-group may be
/// smaller than the others.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;

  linear_id_type get_group_linear_id() const noexcept { return __candor_sub_group_id(); }
  linear_id_type get_local_linear_id() const noexcept { return __candor_sub_group_lane(); }
  linear_id_type get_group_linear_range() const noexcept { return (work_group_size() + max_size() - 1) / max_size(); }
  linear_id_type get_local_linear_range() const noexcept {
    if (work_group_size() % max_size() == 0) return max_size(); // Lowering usually knows that this holds.
    const linear_id_type left = work_group_size() - get_group_linear_id() * max_size();
    return left < max_size() ? left : max_size();
  }

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }
  range_type get_max_local_range() const noexcept { return max_size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  // The following members are DPC++'s older spellings of the group functions. group_functions.hpp defines the shuffles.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __candor_sub_group_barrier();
  }
  template <class T> T shuffle(T value, id_type source) const;
  template <class T> T shuffle_down(T value, linear_id_type delta) const;
  template <class T> T shuffle_up(T value, linear_id_type delta) const;
  template <class T> T shuffle_xor(T value, id_type mask) const;

  /// These are DPC++'s older block loads and stores. The work-items take consecutive elements, so the elements of one
  /// work-item's vec lie a whole sub-group apart. `Pointer` is a plain pointer or a multi_ptr.
  template <class Pointer> auto load(Pointer from) const { return from[get_local_linear_id()]; }
  template <int N, class Pointer> auto load(Pointer from) const {
    using element = candor::detail::plain<decltype(*from)>;
    return candor::detail::generate<vec<element, N>>([&](int i) { return from[striped(i)]; });
  }
  template <class Pointer, class T> void store(Pointer to, const T& value) const {
    if constexpr (candor::detail::has_elements<T> && !std::is_same_v<T, candor::detail::plain<decltype(*to)>>)
      for (int i = 0; i < candor::detail::shape_of<T>::count; ++i) to[striped(i)] = value[i];
    else
      to[get_local_linear_id()] = value;
  }

  friend bool operator==(const sub_group&, const sub_group&) noexcept { return true; }
  friend bool operator!=(const sub_group&, const sub_group&) noexcept { return false; }

private:
  friend struct candor::detail::private_access;
  explicit sub_group(candor::detail::internal) noexcept {}

  std::ptrdiff_t striped(int index) const noexcept {
    return std::ptrdiff_t{index} * max_size() + get_local_linear_id();
  }
  static linear_id_type max_size() noexcept { return __candor_sub_group_max_size(); }
  static linear_id_type work_group_size() noexcept {
    return static_cast<linear_id_type>(__candor_local_size(0) * __candor_local_size(1) * __candor_local_size(2));
  }
};

namespace ext::oneapi {
using sycl::sub_group; // DPC++ had the class here first.
} // namespace ext::oneapi

} // namespace sycl
