// This header turns the arguments of `parallel_for` and `single_task` into a launch request for the runtime.
#pragma once

#include <candor/source_location.hpp>
#include <sycl/detail/kernel_entry.hpp>
#include <sycl/detail/launch_properties.hpp>
#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/specialization.hpp>

namespace candor::detail {

struct launch_request {
  kernel_record* kernel;
  const void* closure; ///< `set_launch` copies it before it returns.
  int dimensions;
  triple global;
  triple local; ///< Only an nd_range kernel uses this.
  triple offset;
  /// If this is not 0, the closure starts with a pointer, which the runtime sets to this many bytes of device memory.
  /// No other kernel uses that memory during the launch. Its first word is zero, and the kernel must leave it zero.
  std::size_t scratch_bytes;
  /// If this is not null, the user launched this plain range, and Candor chose the nd_range that implements it.
  const triple* user_range;
  int user_dimensions;
};

void set_launch(sycl::handler& group, const launch_request& request, source_location where);

template <kernel_kind Kind, int D, class Name, class Kernel, class Body>
launch_request request_for(const Body& body, const sycl::nd_range<D>& space) {
  using name = typename launched_as<Name>::name;
  using given = typename launched_as<Name>::properties;
  using embedded = typename embedded_properties<Kernel>::type;
  using known_as = std::conditional_t<std::is_same_v<name, unnamed_kernel>, Kernel, name>;
  kernel_record* record = __candor_kernel_of(
      reinterpret_cast<void (*)()>(&kernel_entry<Kind, D, name, Kernel, Body, given, embedded>), &name_tag<known_as>);
  return {record,
          &body,
          D,
          triple::of(space.get_global_range()),
          triple::of(space.get_local_range()),
          triple::of(space.get_offset()),
          0,
          nullptr,
          0};
}

/// This is true if the kernel accepts these arguments, with or without a `kernel_handler` after them.
template <class Kernel, class... Args>
using accepts = std::disjunction<std::is_invocable<const Kernel&, Args...>,
                                 std::is_invocable<const Kernel&, Args..., sycl::kernel_handler>>;

/// This also allows a kernel that needs lvalues. The standard has none, but DPC++ lets a kernel take `auto&`.
template <class Kernel, class... Args>
using takes = std::disjunction<accepts<Kernel, Args...>, accepts<Kernel, Args&...>>;

/// Says what is wrong with a kernel that does not take these arguments. The plugin knows these messages by their start,
/// and shows them at the user's line.
template <class Kernel, class Index = void, class... Reducers> void refuse_kernel() {
  if constexpr (std::is_void_v<Index>) {
    constexpr bool is_mutable = std::is_invocable_v<Kernel&> || std::is_invocable_v<Kernel&, sycl::kernel_handler>;
    static_assert(!is_mutable, "the kernel's call operator must be const, so a lambda cannot be mutable");
    static_assert(is_mutable, "the kernel of a single_task takes no parameter, or only a sycl::kernel_handler");
  } else if constexpr (std::is_invocable_v<Kernel&, Index&, Reducers&...> ||
                       std::is_invocable_v<Kernel&, Index&, Reducers&..., sycl::kernel_handler>) {
    static_assert(sizeof(Kernel) == 0, "the kernel's call operator must be const, so a lambda cannot be mutable");
  } else if constexpr (std::is_same_v<Index, sycl::nd_item<Index::dimensions>>) {
    static_assert(sizeof(Kernel) == 0,
                  "the kernel of an nd_range takes a sycl::nd_item of the same dimensions, and then "
                  "a reducer by reference for each reduction");
  } else if constexpr (std::is_same_v<Index, sycl::group<Index::dimensions>>) {
    static_assert(sizeof(Kernel) == 0,
                  "the kernel of parallel_for_work_group takes a sycl::group of the same dimensions as its range");
  } else {
    static_assert(sizeof(Kernel) == 0, "the kernel of a range takes a sycl::id or a sycl::item of the same dimensions, "
                                       "and then a reducer by reference for each reduction");
  }
}

/// Calls the kernel, and adds a `kernel_handler` argument if the kernel takes one.
template <class Kernel, class... Args> void call_kernel(const Kernel& kernel, Args&&... arguments) {
  if constexpr (std::is_invocable_v<const Kernel&, Args...>)
    kernel(std::forward<Args>(arguments)...);
  else if constexpr (accepts<Kernel, Args...>::value)
    kernel(std::forward<Args>(arguments)..., private_access::make<sycl::kernel_handler>());
  else if constexpr (takes<Kernel, Args...>::value)
    detail::call_kernel(kernel, arguments...);
  else
    detail::refuse_kernel<Kernel, std::decay_t<Args>...>();
}

/// Calls a range kernel with the kind of `item` that it takes.
template <class Kernel, int D, class... Reducers>
void call_with_item(const Kernel& kernel, sycl::id<D> index, sycl::range<D> extent, sycl::id<D> offset,
                    Reducers&... reducers) {
  constexpr bool with_offset = std::disjunction_v<takes<Kernel, sycl::item<D>, Reducers&...>,
                                                  std::negation<takes<Kernel, sycl::item<D, false>, Reducers&...>>>;
  call_kernel(kernel, private_access::make<sycl::item<D, with_offset>>(index, extent, offset), reducers...);
}

template <class Kernel> struct task_body {
  void operator()() const { call_kernel(kernel); }

  Kernel kernel;
};

template <class Kernel, int D> struct range_body {
  void operator()() const {
    const auto offset = from_axes<sycl::id<D>, __candor_global_offset>();
    call_with_item(kernel, from_axes<sycl::id<D>, __candor_global_id>() + offset,
                   from_axes<sycl::range<D>, __candor_global_size>(), offset);
  }

  Kernel kernel;
};

template <class Kernel, int D> struct nd_range_body {
  void operator()() const { call_kernel(kernel, private_access::make<sycl::nd_item<D>>()); }

  Kernel kernel;
};

template <class Name, class Kernel>
void launch_task(sycl::handler& group, source_location where, const Kernel& kernel) {
  const task_body<Kernel> body{kernel};
  set_launch(group, request_for<kernel_kind::single_task, 1, Name, Kernel>(body, sycl::nd_range<1>(1, 1)), where);
}

template <class Name, int D, class Kernel>
void launch(sycl::handler& group, source_location where, sycl::range<D> space, as_given<sycl::id<D>> offset,
            const Kernel& kernel) {
  const range_body<Kernel, D> body{kernel};
  set_launch(group, request_for<kernel_kind::range, D, Name, Kernel>(body, sycl::nd_range<D>(space, {}, offset)),
             where);
}

template <class Name, int D, class Kernel>
void launch(sycl::handler& group, source_location where, sycl::range<D> space, const Kernel& kernel) {
  detail::launch<Name>(group, where, space, {}, kernel);
}

template <class Name, int D, class Kernel>
void launch(sycl::handler& group, source_location where, sycl::nd_range<D> space, const Kernel& kernel) {
  if constexpr (has_embedded_properties<Kernel>) detail::set_embedded_properties(group, kernel, where);
  const nd_range_body<Kernel, D> body{kernel};
  set_launch(group, request_for<kernel_kind::nd_range, D, Name, Kernel>(body, space), where);
}

} // namespace candor::detail
