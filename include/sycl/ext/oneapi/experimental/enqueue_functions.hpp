// sycl_ext_oneapi_enqueue_functions: free functions that submit a command to a queue, or add it to a handler. They
// return no event. In Candor that saves nothing, because an event that nobody uses costs nothing.
#pragma once

#include <sycl/ext/oneapi/free_function_kernel.hpp>

namespace candor::detail {

template <class T> inline constexpr bool is_launch_range = false;
template <int D> inline constexpr bool is_launch_range<sycl::range<D>> = true;
template <int D> inline constexpr bool is_launch_range<sycl::nd_range<D>> = true;

/// Takes a queue or a handler, and records the caller's line.
class command_target {
public:
  command_target(const sycl::queue& queue, CANDOR_CALLER) : where(where), queue_(&queue) {}
  command_target(sycl::handler& group, CANDOR_CALLER) : where(where), group_(&group) {}

  /// Calls `add` with the handler, or with that of a new command group of the queue.
  template <class Add> void add(const Add& add) const {
    if (group_)
      add(*group_);
    else
      queue_->submit(add, where);
  }

  const source_location where;

private:
  const sycl::queue* queue_ = nullptr;
  sycl::handler* group_ = nullptr;
};

/// After a lambda or a functor come its reductions. After any other kernel come its arguments.
template <class Name, class Space, class Properties, class Kernel, class... Rest>
void enqueue_kernel(const command_target& target, const Space& space, const Properties& properties,
                    const Kernel& kernel, const Rest&... rest) {
  target.add([&](sycl::handler& group) {
    const located<Space> place(space, target.where);
    if constexpr (is_kernel_function<Kernel>) {
      static_assert(!experimental::has_compile_time_kernel_effect_v<Properties>,
                    "a free function gets its kernel properties from SYCL_EXT_ONEAPI_FUNCTION_PROPERTY");
      detail::set_launch_properties(group, properties, target.where);
      detail::launch_function(group, target.where, space, kernel, rest...);
    } else if constexpr (std::is_same_v<Kernel, sycl::kernel>) {
      group.set_args(rest...);
      group.parallel_for(place, properties, kernel);
    } else {
      group.parallel_for<Name>(place, properties, rest..., kernel);
    }
  });
}

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

template <class Range, class Properties = empty_properties_t> class launch_config {
  static_assert(candor::detail::is_launch_range<Range> && is_property_list_v<Properties>,
                "a launch_config has a sycl::range or a sycl::nd_range, and a property list");

public:
  launch_config(Range range, Properties properties = {}) : impl_{range, properties} {}

private:
  friend struct candor::detail::private_access;

  struct {
    Range range;
    Properties properties;
  } impl_;
};

template <class CommandGroup> event submit_with_event(const queue& target, CommandGroup&& group, CANDOR_CALLER) {
  return target.submit(std::forward<CommandGroup>(group), where);
}
template <class CommandGroup> void submit(const queue& target, CommandGroup&& group, CANDOR_CALLER) {
  target.submit(std::forward<CommandGroup>(group), where);
}

// No extension that Candor has defines a property of a submission.
template <class CommandGroup>
event submit_with_event(const queue& target, empty_properties_t, CommandGroup&& group, CANDOR_CALLER) {
  return target.submit(std::forward<CommandGroup>(group), where);
}
template <class CommandGroup>
void submit(const queue& target, empty_properties_t, CommandGroup&& group, CANDOR_CALLER) {
  target.submit(std::forward<CommandGroup>(group), where);
}

template <class Name = candor::detail::unnamed_kernel, class Kernel, class... Arguments>
void single_task(candor::detail::command_target target, const Kernel& kernel, const Arguments&... arguments) {
  if constexpr (candor::detail::is_kernel_function<Kernel> || std::is_same_v<Kernel, sycl::kernel>) {
    candor::detail::enqueue_kernel<Name>(target, nd_range<1>(1, 1), empty_properties_t(), kernel, arguments...);
  } else {
    static_assert(sizeof...(Arguments) == 0, "a lambda or a functor takes no arguments; capture the values instead");
    target.add([&](handler& group) { group.single_task<Name>(kernel, target.where); });
  }
}

// There is an overload for each number of dimensions, so that a number or a list in braces converts to the range.
#define CANDOR_LAUNCH_OVER(function, Space)                                                                            \
  template <class Name = candor::detail::unnamed_kernel, class Kernel, class... Rest>                                  \
  void function(candor::detail::command_target target, const Space& space, const Kernel& kernel,                       \
                const Rest&... rest) {                                                                                 \
    candor::detail::enqueue_kernel<Name>(target, space, empty_properties_t(), kernel, rest...);                        \
  }
#define CANDOR_LAUNCH_FUNCTION(function, Space)                                                                        \
  CANDOR_LAUNCH_OVER(function, Space<1>)                                                                               \
  CANDOR_LAUNCH_OVER(function, Space<2>)                                                                               \
  CANDOR_LAUNCH_OVER(function, Space<3>)                                                                               \
  template <class Name = candor::detail::unnamed_kernel, int D, class Properties, class Kernel, class... Rest>         \
  void function(candor::detail::command_target target, const launch_config<Space<D>, Properties>& config,              \
                const Kernel& kernel, const Rest&... rest) {                                                           \
    const auto& given = candor::detail::private_access::impl(config);                                                  \
    candor::detail::enqueue_kernel<Name>(target, given.range, given.properties, kernel, rest...);                      \
  }
CANDOR_LAUNCH_FUNCTION(parallel_for, range)
CANDOR_LAUNCH_FUNCTION(nd_launch, nd_range)
#undef CANDOR_LAUNCH_FUNCTION
#undef CANDOR_LAUNCH_OVER

template <class Task> void host_task(candor::detail::command_target target, Task&& task) {
  target.add([&](handler& group) { group.host_task(std::forward<Task>(task), target.where); });
}

template <class T> void copy(candor::detail::command_target target, const T* from, T* to, std::size_t count) {
  target.add([&](handler& group) { group.copy(from, to, count, target.where); });
}
template <class T> void fill(candor::detail::command_target target, T* to, const T& pattern, std::size_t count) {
  target.add([&](handler& group) { group.fill(to, pattern, count, target.where); });
}

// The runtime defines these, so that a file which does not call them does not compile them.
void memcpy(candor::detail::command_target target, void* to, const void* from, std::size_t bytes);
void memset(candor::detail::command_target target, void* to, int value, std::size_t bytes);
void prefetch(candor::detail::command_target target, const void* address, std::size_t bytes);
void mem_advise(candor::detail::command_target target, const void* address, std::size_t bytes, int advice);
void barrier(candor::detail::command_target target);
void partial_barrier(candor::detail::command_target target, const std::vector<event>& events);

} // namespace sycl::ext::oneapi::experimental
