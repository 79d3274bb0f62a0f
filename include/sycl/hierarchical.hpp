// This header implements hierarchical kernels. The first work-item of each work-group runs the whole group, and each
// parallel_for_work_item is a loop. Variables in work-group scope are thus that work-item's own, and no barrier is
// needed. Lowering adapts the group built-ins to this (compiler/lower/passes/serial_groups.hpp).
#pragma once

#include <sycl/detail/assert_fail.hpp>
#include <sycl/detail/launch.hpp>

namespace candor::detail {

/// Lowering inlines `function` here, so that its work-item queries give `local_id`.
template <class Function, class Item, int D>
void run_work_item(const Function& function, Item item, sycl::id<D> local_id, bool has_others) {
  __candor_enter_work_item(on_axis<0>(local_id, 0), on_axis<1>(local_id, 0), on_axis<2>(local_id, 0), has_others);
  if constexpr (std::is_invocable_v<const Function&, Item>)
    function(std::move(item));
  else
    function(item);
}

} // namespace candor::detail

namespace sycl {

template <int Dimensions = 1> class h_item {
  using plain_item = item<Dimensions, false>;

public:
  static constexpr int dimensions = Dimensions;

  h_item() = delete;

  plain_item get_logical_local() const noexcept { return logical_; }
  plain_item get_local() const noexcept { return logical_; }
  plain_item get_physical_local() const noexcept {
    const range<Dimensions> size = current_group().get_local_range();
    return item_of(logical_.get_id() % size, size);
  }
  plain_item get_global() const noexcept {
    const group<Dimensions> own = current_group();
    return item_of(own.get_group_id() * own.get_local_range() + get_physical_local_id(), own.get_global_range());
  }

#define CANDOR_QUERIES(kind)                                                                                           \
  range<Dimensions> get_##kind##_range() const noexcept { return get_##kind().get_range(); }                           \
  std::size_t get_##kind##_range(int dimension) const noexcept { return get_##kind().get_range(dimension); }           \
  id<Dimensions> get_##kind##_id() const noexcept { return get_##kind().get_id(); }                                    \
  std::size_t get_##kind##_id(int dimension) const noexcept { return get_##kind().get_id(dimension); }
  CANDOR_QUERIES(global)
  CANDOR_QUERIES(local)
  CANDOR_QUERIES(logical_local)
  CANDOR_QUERIES(physical_local)
#undef CANDOR_QUERIES

  friend bool operator==(const h_item& a, const h_item& b) noexcept { return a.logical_ == b.logical_; }
  friend bool operator!=(const h_item& a, const h_item& b) noexcept { return !(a == b); }

private:
  friend struct candor::detail::private_access;
  h_item(candor::detail::internal, id<Dimensions> index, range<Dimensions> size) noexcept
      : logical_(item_of(index, size)) {}

  static group<Dimensions> current_group() noexcept {
    return candor::detail::private_access::make<group<Dimensions>>();
  }
  static plain_item item_of(id<Dimensions> index, range<Dimensions> size) noexcept {
    return candor::detail::private_access::make<plain_item>(index, size, id<Dimensions>());
  }

  plain_item logical_;
};

template <class T, int Dimensions = 1> class private_memory {
  static constexpr std::size_t max_work_items = 1024;

public:
  private_memory(const group<Dimensions>& own) {
    if (own.get_local_linear_range() > max_work_items)
      __assert_fail("private_memory is in a group of at most 1024 work-items", __FILE__, __LINE__, __func__);
  }

  T& operator()(const h_item<Dimensions>& item) { return values_[item.get_physical_local().get_linear_id()]; }

private:
  T values_[max_work_items];
};

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(range_type logical, const Function& function) const noexcept {
  const bool has_others = logical.size() > 1 || get_local_linear_range() > 1;
  for (std::size_t i = 0; i < logical.size(); ++i) {
    const auto item =
        candor::detail::private_access::make<h_item<Dimensions>>(candor::detail::delinearize(i, logical), logical);
    candor::detail::run_work_item(function, item, item.get_physical_local_id(), has_others);
  }
}

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(const Function& function) const noexcept {
  parallel_for_work_item(get_local_range(), function);
}

} // namespace sycl

namespace candor::detail {

template <class Kernel, int D> struct work_group_body {
  void operator()() const {
    __candor_enter_work_group();
    if (const auto group = private_access::make<sycl::group<D>>(); group.leader()) call_kernel(kernel, group);
  }

  Kernel kernel;
};

template <class Name, int D, class Kernel>
void launch_groups(sycl::handler& group, source_location where, sycl::range<D> count, sycl::range<D> size,
                   const Kernel& kernel) {
  const work_group_body<Kernel, D> body{kernel};
  set_launch(group, request_for<kernel_kind::nd_range, D, Name, Kernel>(body, sycl::nd_range<D>(count * size, size)),
             where);
}

} // namespace candor::detail
