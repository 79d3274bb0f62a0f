#pragma once

#include <sycl/group.hpp>
#include <sycl/nd_range.hpp>
#include <sycl/sub_group.hpp>

namespace sycl {

/// An nd_item has no data members. Each query calls a device built-in.
template <int Dimensions = 1> class nd_item {
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;

public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  group<Dimensions> get_group() const noexcept { return candor::detail::private_access::make<group<Dimensions>>(); }
  sub_group get_sub_group() const noexcept { return candor::detail::private_access::make<sub_group>(); }

  id_type get_global_id() const noexcept { return position() + get_offset(); }
  id_type get_local_id() const noexcept { return get_group().get_local_id(); }
  id_type get_offset() const noexcept { return candor::detail::from_axes<id_type, __candor_global_offset>(); }
  range_type get_global_range() const noexcept { return get_group().get_global_range(); }
  range_type get_local_range() const noexcept { return get_group().get_local_range(); }
  range_type get_group_range() const noexcept { return get_group().get_group_range(); }
  nd_range<Dimensions> get_nd_range() const noexcept { return {get_global_range(), get_local_range(), get_offset()}; }

  std::size_t get_global_id(int dimension) const noexcept { return get_global_id()[nearest(dimension)]; }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[nearest(dimension)]; }
  std::size_t get_group(int dimension) const noexcept { return get_group()[nearest(dimension)]; }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[nearest(dimension)]; }
  std::size_t get_local_range(int dimension) const noexcept { return get_local_range()[nearest(dimension)]; }
  std::size_t get_group_range(int dimension) const noexcept { return get_group_range()[nearest(dimension)]; }

  std::size_t get_global_linear_id() const noexcept {
    return candor::detail::linearize(position(), get_global_range());
  }
  std::size_t get_local_linear_id() const noexcept { return get_group().get_local_linear_id(); }
  std::size_t get_group_linear_id() const noexcept { return get_group().get_group_linear_id(); }

  template <class T, class U, access::address_space To, access::address_space From, access::decorated D,
            access::decorated E>
  device_event async_work_group_copy(multi_ptr<T, To, D> to, multi_ptr<U, From, E> from, std::size_t count,
                                     std::size_t stride = 1) const noexcept {
    return get_group().async_work_group_copy(to, from, count, stride);
  }
  template <class... Events> void wait_for(Events... events) const noexcept { get_group().wait_for(events...); }

  // The following members are from SYCL 1.2.1.
  void barrier(access::fence_space = access::fence_space::global_and_local) const noexcept { __candor_barrier(); }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    get_group().mem_fence();
  }

  friend bool operator==(const nd_item&, const nd_item&) noexcept { return true; }
  friend bool operator!=(const nd_item&, const nd_item&) noexcept { return false; }

private:
  friend struct candor::detail::private_access;
  explicit nd_item(candor::detail::internal) noexcept {}

  /// Code that was once three-dimensional still asks for dimension 2 when it means the last one.
  static constexpr int nearest(int dimension) noexcept { return dimension < Dimensions ? dimension : Dimensions - 1; }
  static id_type position() noexcept { return candor::detail::from_axes<id_type, __candor_global_id>(); }
};

} // namespace sycl
