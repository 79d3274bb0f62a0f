#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

/// It holds nothing: each query asks the device.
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

  // SYCL 1.2.1
  id_type get_id() const noexcept { return get_group_id(); }
  std::size_t get_id(int dimension) const noexcept { return get_group_id(dimension); }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return candor::detail::from_axes<range_type, __candor_global_size>(); }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const noexcept {
    __candor_fence(static_cast<int>(memory_order::acq_rel), static_cast<int>(fence_scope));
  }

  // A work-item can hold no group but its own.
  friend bool operator==(const group&, const group&) noexcept { return true; }
  friend bool operator!=(const group&, const group&) noexcept { return false; }

private:
  friend struct candor::detail::backstage;
  explicit group(candor::detail::internal) noexcept {}
};

} // namespace sycl
