#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/id.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

/// Consecutive work-items of a work-group, by local linear id. Only the last sub-group may be smaller than the rest.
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
  linear_id_type get_group_linear_range() const noexcept { return (work_group_size() + full() - 1) / full(); }
  linear_id_type get_local_linear_range() const noexcept {
    if (work_group_size() % full() == 0) return full(); // mostly known at lowering
    const linear_id_type left = work_group_size() - get_group_linear_id() * full();
    return left < full() ? left : full();
  }

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }
  range_type get_max_local_range() const noexcept { return full(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  friend bool operator==(const sub_group&, const sub_group&) noexcept { return true; }
  friend bool operator!=(const sub_group&, const sub_group&) noexcept { return false; }

private:
  friend struct candor::detail::private_access;
  explicit sub_group(candor::detail::internal) noexcept {}

  static linear_id_type full() noexcept { return __candor_sub_group_max_size(); }
  static linear_id_type work_group_size() noexcept {
    return static_cast<linear_id_type>(__candor_local_size(0) * __candor_local_size(1) * __candor_local_size(2));
  }
};

} // namespace sycl
