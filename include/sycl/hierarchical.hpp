// This header implements hierarchical kernels. As it is written here, the first work-item of each work-group runs the
// whole group, and each parallel_for_work_item is a loop. Lowering adapts the group built-ins to that
// (compiler/lower/passes/serial_groups.hpp), and then shares the loops out among the work-items where it can
// (compiler/lower/passes/work_item_loops.hpp).
#pragma once

#include <sycl/detail/assert_fail.hpp>
#include <sycl/detail/launch.hpp>

#include <new>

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

/// The class has room for the largest group, but touches only the elements of the actual one. Lowering removes the
/// rest.
template <class T, int Dimensions = 1> class private_memory {
public:
  private_memory(const group<Dimensions>&) {
    if (count() > max_work_items)
      __assert_fail("private_memory is in a group of at most 1024 work-items", __FILE__, __LINE__, __func__);
    if constexpr (!std::is_trivially_default_constructible_v<T>)
      for (std::size_t i = 0; i < count(); ++i) ::new (static_cast<void*>(slots_ + i)) slot;
  }

  private_memory(const private_memory& other) {
    for (std::size_t i = 0; i < count(); ++i) ::new (static_cast<void*>(slots_ + i)) slot(other.slots_[i]);
  }

  private_memory& operator=(const private_memory& other) {
    if (this != &other)
      for (std::size_t i = 0; i < count(); ++i) slots_[i] = other.slots_[i];
    return *this;
  }

  ~private_memory() {
    if constexpr (!std::is_trivially_destructible_v<T>)
      for (std::size_t i = 0; i < count(); ++i) slots_[i].~slot();
  }

  T& operator()(const h_item<Dimensions>& item) {
    return slots_[__candor_private_index(this, item.get_physical_local().get_linear_id())].value;
  }

private:
  static constexpr std::size_t max_work_items = 1024;

  /// This wrapper can be copied even if `T` is an array.
  struct slot {
    T value;
  };

  std::size_t count() const {
    return __candor_private_count(this, __candor_local_size(0) * __candor_local_size(1) * __candor_local_size(2));
  }

  union { // The union keeps the elements from being constructed and destroyed implicitly.
    slot slots_[max_work_items];
  };
};

} // namespace sycl

namespace candor::detail {

/// Runs the work-item with the logical id x, y, z. Lowering inlines `function` here, so that its work-item queries give
/// the physical id, and so that it knows which variables belong to one work-item.
template <class Function, int D>
void run_work_item(const Function& function, const sycl::range<D>& logical, std::size_t x, std::size_t y,
                   std::size_t z) {
  const std::size_t on_axes[] = {x, y, z};
  sycl::id<D> index;
  index[0] = on_axes[D - 1];
  if constexpr (D > 1) index[1] = on_axes[D - 2];
  if constexpr (D > 2) index[2] = x;
  const bool has_others = logical.size() > 1 || private_access::make<sycl::group<D>>().get_local_linear_range() > 1;
  __candor_enter_work_item(x % __candor_local_size(0), y % __candor_local_size(1), z % __candor_local_size(2),
                           has_others);
  auto item = private_access::make<sycl::h_item<D>>(index, logical);
  if constexpr (std::is_invocable_v<const Function&, sycl::h_item<D>>)
    function(std::move(item));
  else if constexpr (std::is_invocable_v<const Function&, sycl::h_item<D>&>)
    function(item);
  else
    static_assert(sizeof(Function) == 0, "the kernel's parallel_for_work_item needs a function that takes a "
                                         "sycl::h_item of the group's dimensions, and that is not mutable");
}

} // namespace candor::detail

namespace sycl {

template <int Dimensions>
template <class Function>
void group<Dimensions>::parallel_for_work_item(range_type logical, const Function& function) const noexcept {
  using candor::detail::on_axis;
  const std::size_t sizes[] = {on_axis<0>(logical, 1), on_axis<1>(logical, 1), on_axis<2>(logical, 1)};
  __candor_begin_work_items();
  const std::size_t first[] = {__candor_first_work_item(0), __candor_first_work_item(1), __candor_first_work_item(2)};
  const std::size_t step[] = {__candor_work_item_step(0), __candor_work_item_step(1), __candor_work_item_step(2)};
  for (std::size_t z = first[2]; z < sizes[2]; z += step[2])
    for (std::size_t y = first[1]; y < sizes[1]; y += step[1])
      for (std::size_t x = first[0]; x < sizes[0]; x += step[0])
        candor::detail::run_work_item(function, logical, x, y, z);
  __candor_end_work_items();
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
