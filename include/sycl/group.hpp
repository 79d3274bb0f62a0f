#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/multi_ptr.hpp>

namespace candor::detail {

/// Returns how many work-items share the work of a group function. In a hierarchical kernel, the leader does all of it.
template <class Group> std::ptrdiff_t active_work_items(const Group& group) noexcept {
  return __candor_is_hierarchical() ? 1 : static_cast<std::ptrdiff_t>(group.get_local_linear_range());
}

} // namespace candor::detail

namespace sycl {

/// A work-item has already done its share of the copy when it receives this event, so waiting is just a barrier.
class device_event {
public:
  void wait() noexcept { __candor_barrier(); }

private:
  friend struct candor::detail::private_access;
  explicit device_event(candor::detail::internal) noexcept {}
};

/// Each query calls a device built-in.
template <int Dimensions = 1> class group {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

  id_type get_group_id() const noexcept { return candor::detail::from_axes<id_type, __candor_group_id>(); }
  id_type get_local_id() const noexcept { return candor::detail::from_axes<id_type, __candor_local_id>(); }
  range_type get_local_range() const noexcept { return candor::detail::from_axes<range_type, __candor_local_size>(); }
  range_type get_group_range() const noexcept { return candor::detail::from_axes<range_type, __candor_group_count>(); }
  range_type get_max_local_range() const noexcept { return get_local_range(); }

  std::size_t get_group_id(int dimension) const noexcept { return get_group_id()[dimension]; }
  std::size_t get_local_id(int dimension) const noexcept { return get_local_id()[dimension]; }
  std::size_t get_local_range(int dimension) const noexcept { return get_local_range()[dimension]; }
  std::size_t get_group_range(int dimension) const noexcept { return get_group_range()[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return get_group_id(dimension); }

  std::size_t get_group_linear_id() const noexcept {
    return candor::detail::linearize(get_group_id(), get_group_range());
  }
  std::size_t get_local_linear_id() const noexcept {
    return candor::detail::linearize(get_local_id(), get_local_range());
  }
  std::size_t get_group_linear_range() const noexcept { return get_group_range().size(); }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  /// Copies with the whole work-group. `stride` applies to the side that is in global memory.
  template <class T, class U, access::address_space To, access::address_space From, access::decorated D,
            access::decorated E>
  device_event async_work_group_copy(multi_ptr<T, To, D> to, multi_ptr<U, From, E> from, std::size_t count,
                                     std::size_t stride = 1) const noexcept {
    constexpr bool gathers = To == access::address_space::local_space;
    const auto step = static_cast<std::size_t>(candor::detail::active_work_items(*this));
    for (std::size_t i = get_local_linear_id(); i < count; i += step)
      to.get()[gathers ? i : i * stride] = from.get()[gathers ? i * stride : i];
    return candor::detail::private_access::make<device_event>();
  }
  template <class... Events> void wait_for(Events...) const noexcept { __candor_barrier(); }

  // These are defined in hierarchical.hpp.
  template <class Function> void parallel_for_work_item(const Function& function) const noexcept;
  template <class Function> void parallel_for_work_item(range_type logical, const Function& function) const noexcept;

  // The following members are from SYCL 1.2.1.
  id_type get_id() const noexcept { return get_group_id(); }
  std::size_t get_id(int dimension) const noexcept { return get_group_id(dimension); }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return candor::detail::from_axes<range_type, __candor_global_size>(); }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __candor_fence(static_cast<int>(memory_order::acq_rel), static_cast<int>(fence_scope));
  }

  friend bool operator==(const group& a, const group& b) noexcept { return a.id_ == b.id_; }
  friend bool operator!=(const group& a, const group& b) noexcept { return !(a == b); }

private:
  friend struct candor::detail::private_access;
  explicit group(candor::detail::internal) noexcept : id_(get_group_linear_id()) {}

  std::size_t id_; ///< Only the comparison operators use this.
};

} // namespace sycl
