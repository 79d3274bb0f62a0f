#pragma once

#include <sycl/detail/device_global_copy.hpp>
#include <sycl/detail/located.hpp>
#include <sycl/detail/reduction_launch.hpp>
#include <sycl/device_copyable.hpp>
#include <sycl/event.hpp>
#include <sycl/ext/oneapi/kernel_arguments.hpp>
#include <sycl/hierarchical.hpp>
#include <sycl/interop_handle.hpp>
#include <sycl/kernel.hpp>

namespace candor::detail {

/// One end of an explicit copy: the box of an accessor, or plain memory.
struct copy_end {
  template <class T, int D, sycl::access_mode M, sycl::target G, sycl::access::placeholder P>
  copy_end(const sycl::accessor<T, D, M, G, P>& accessor)
      : binding(private_access::impl(accessor).binding),
        request(private_access::impl(accessor).request(M, G, sizeof(T))) {}
  copy_end(const void* address) : binding{const_cast<void*>(address)}, request{}, plain(true) {}

  buffer_binding binding;
  access_request request;
  bool plain = false;
};

/// The values are those of `Parameter::Kind` in a kernel's facts.
enum class argument_kind : int { raw, pointer, integer, floating, object, accessor, local_accessor, work_group_memory };

/// What `set_arg` was given.
struct argument {
  argument_kind kind;
  const void* object;
  std::size_t bytes;
};

template <class T> inline constexpr bool is_local_accessor = false;
template <class T, int D> inline constexpr bool is_local_accessor<sycl::local_accessor<T, D>> = true;

/// For a `sycl::kernel`, which has no closure.
template <int D> launch_request request_for_object(const sycl::nd_range<D>& space) {
  return {nullptr,
          nullptr,
          D,
          triple::of(space.get_global_range()),
          triple::of(space.get_local_range()),
          triple::of(space.get_offset()),
          0,
          nullptr,
          0};
}
template <int D> launch_request request_for_object(const sycl::range<D>& space) {
  launch_request request = request_for_object(sycl::nd_range<D>(space, space));
  request.user_dimensions = D;
  return request;
}

} // namespace candor::detail

namespace sycl {

class handler {
  template <class T>
  static constexpr bool is_accessor = std::is_class_v<T> && std::is_convertible_v<T, candor::detail::copy_end>;
  template <class T> using if_accessor = candor::detail::when<is_accessor<T>>;
  template <class Pack> using properties = ext::oneapi::experimental::properties<Pack>;
  template <class T, class Properties> using device_global = ext::oneapi::experimental::device_global<T, Properties>;

  /// This adds a launch's kernel properties to the kernel's name.
  template <class Name, class Pack, class Kernel>
  using name_with = typename candor::detail::with_properties<Name, properties<Pack>, Kernel>::type;

public:
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;
  ~handler();

  void depends_on(candor::detail::event_list dependencies);
  void use_kernel_bundle(const kernel_bundle<bundle_state::executable>& bundle, CANDOR_CALLER);

  template <auto& Id> void set_specialization_constant(candor::detail::value_of<Id> value, CANDOR_CALLER) {
    set_constant(&Id, &value, sizeof value, where);
  }
  template <auto& Id> candor::detail::value_of<Id> get_specialization_constant(CANDOR_CALLER) const {
    return candor::detail::value_or_default<Id>(find_constant(&Id, where));
  }

  template <class Accessor, if_accessor<Accessor> = 0> void require(const Accessor& accessor, CANDOR_CALLER) {
    require_end(accessor, where);
  }
  template <class Accessor, if_accessor<Accessor> = 0>
  void require(const ext::oneapi::experimental::dynamic_parameter<Accessor>& accessor, CANDOR_CALLER) {
    set_dynamic(-1, accessor, where);
  }

  template <class Name = candor::detail::unnamed_kernel, class Kernel>
  void single_task(const Kernel& kernel, CANDOR_CALLER) {
    if constexpr (std::is_same_v<Kernel, sycl::kernel>)
      launch<Name>(where, nd_range<1>(1, 1), kernel);
    else
      candor::detail::launch_task<Name>(*this, where, kernel);
  }
  template <class Name = candor::detail::unnamed_kernel, class Pack, class Kernel>
  void single_task(const properties<Pack>& list, const Kernel& kernel, CANDOR_CALLER) {
    candor::detail::set_launch_properties(*this, list, where);
    single_task<name_with<Name, Pack, Kernel>>(kernel, where);
  }

  /// For a `sycl::kernel`. It takes accessors, local memory, USM pointers and plain values.
  template <class T> void set_arg(int index, const T& argument, CANDOR_CALLER) {
    if constexpr (is_accessor<T>) {
      set_accessor(index, {kind::accessor, &argument, sizeof(T)}, argument, where);
    } else if constexpr (candor::detail::is_local_accessor<T>) {
      set_local(index, {kind::local_accessor, &argument, sizeof(T)}, argument.byte_size(), where);
    } else if constexpr (std::is_convertible_v<T, const void*> && !std::is_class_v<T> && !std::is_same_v<T, _cl_mem*>) {
      set_pointer(index, argument, where);
    } else {
      static_assert(is_device_copyable_v<T>, "a kernel's argument must be device copyable");
      constexpr kind which = std::is_floating_point_v<T>                  ? kind::floating
                             : std::is_integral_v<T> || std::is_enum_v<T> ? kind::integer
                                                                          : kind::object;
      set_value(index, {which, &argument, sizeof(T)}, where);
    }
  }
  template <class T, class Properties>
  void set_arg(int index, const ext::oneapi::experimental::work_group_memory<T, Properties>& memory, CANDOR_CALLER) {
    set_local(index, {kind::work_group_memory, &memory.binding_, sizeof memory}, memory.bytes_, where);
  }
  void set_arg(int index, const ext::oneapi::experimental::raw_kernel_arg& raw, CANDOR_CALLER) {
    set_value(index, {kind::raw, raw.bytes_, raw.count_}, where);
  }

  /// In a node of a graph, this also works for a lambda, whose arguments are its captures.
  template <class T>
  void set_arg(int index, const ext::oneapi::experimental::dynamic_parameter<T>& parameter, CANDOR_CALLER) {
    set_dynamic(index, parameter, where);
  }

  template <class... T> void set_args(const T&... arguments) {
    [[maybe_unused]] int index = 0;
    (set_arg(index++, arguments, {}), ...);
  }

  /// After the index space may come a property list. Then come reductions, or an offset, and then the kernel.
#define CANDOR_PARALLEL_FOR(Space)                                                                                     \
  template <class Name = candor::detail::unnamed_kernel, class... Rest>                                                \
  void parallel_for(candor::detail::located<Space> space, const Rest&... rest) {                                       \
    launch<Name>(space.where, space.value, rest...);                                                                   \
  }
  CANDOR_INDEX_SPACES(CANDOR_PARALLEL_FOR)
#undef CANDOR_PARALLEL_FOR

  template <class Name = candor::detail::unnamed_kernel, class Kernel, int D>
  void parallel_for_work_group(range<D> count, range<D> size, const Kernel& kernel, CANDOR_CALLER) {
    candor::detail::launch_groups<Name>(*this, where, count, size, kernel);
  }
  template <class Name = candor::detail::unnamed_kernel, class Kernel, int D>
  void parallel_for_work_group(range<D> count, const Kernel& kernel, CANDOR_CALLER) {
    parallel_for_work_group<Name>(count, count * 0 + 1, kernel, where);
  }
  template <class Name = candor::detail::unnamed_kernel, class Pack, class Kernel, int D>
  void parallel_for_work_group(range<D> count, range<D> size, const properties<Pack>& list, const Kernel& kernel,
                               CANDOR_CALLER) {
    candor::detail::set_launch_properties(*this, list, where);
    parallel_for_work_group<name_with<Name, Pack, Kernel>>(count, size, kernel, where);
  }
  template <class Name = candor::detail::unnamed_kernel, class Pack, class Kernel, int D>
  void parallel_for_work_group(range<D> count, const properties<Pack>& list, const Kernel& kernel, CANDOR_CALLER) {
    parallel_for_work_group<Name>(count, count * 0 + 1, list, kernel, where);
  }

  template <class Task> void host_task(Task&& task, CANDOR_CALLER) {
    using stored = std::decay_t<Task>;
    constexpr bool interoperates = std::is_invocable_v<stored&, interop_handle&>;
    const auto call = [](void* self, [[maybe_unused]] candor::runtime::RunningTask* running) {
      if constexpr (interoperates) {
        auto handle = candor::detail::private_access::make<interop_handle>(running);
        (*static_cast<stored*>(self))(handle);
      } else {
        (*static_cast<stored*>(self))();
      }
    };
    const auto destroy = [](void* self) { ::delete static_cast<stored*>(self); };
    run_on_host({::new (std::nothrow) stored(std::forward<Task>(task)), destroy}, call, sizeof(stored), interoperates,
                where);
  }

  /// `function` puts work on the native queue of its `interop_handle`. Unlike a host task, it may be called before the
  /// command's dependencies have finished: the native queue waits for them.
  template <class Function> void ext_codeplay_enqueue_native_command(Function&& function, CANDOR_CALLER) {
    static_assert(std::is_invocable_v<std::decay_t<Function>&, interop_handle&>,
                  "a native command takes a sycl::interop_handle");
    host_task(std::forward<Function>(function), where);
    mark_native_command();
  }

  /// Later commands of the queue wait for this one, which waits for all earlier ones, or else for `events`.
  void ext_oneapi_barrier(CANDOR_CALLER);
  void ext_oneapi_barrier(const std::vector<event>& events, CANDOR_CALLER);

  void ext_oneapi_graph(const candor::detail::executable_graph& graph, CANDOR_CALLER);

  void memcpy(void* to, const void* from, std::size_t bytes, CANDOR_CALLER);
  void memset(void* to, int value, std::size_t bytes, CANDOR_CALLER);
  void prefetch(const void* address, std::size_t bytes, CANDOR_CALLER);
  void mem_advise(const void* address, std::size_t bytes, int advice, CANDOR_CALLER);

  template <class T> void copy(const T* from, T* to, std::size_t count, CANDOR_CALLER) {
    copy_elements(to, from, count, sizeof(T), where);
  }
  template <class T> void fill(void* to, const T& pattern, std::size_t count, CANDOR_CALLER) {
    fill_elements(to, &pattern, count, sizeof(T), where);
  }

  template <class T, class Properties>
  void memcpy(device_global<T, Properties>& to, const void* from, std::size_t bytes = sizeof(T), std::size_t offset = 0,
              CANDOR_CALLER) {
    memcpy(to.template destination<char>(*this, offset, bytes, where), from, bytes, where);
  }
  template <class T, class Properties>
  void memcpy(void* to, const device_global<T, Properties>& from, std::size_t bytes = sizeof(T), std::size_t offset = 0,
              CANDOR_CALLER) {
    memcpy(to, from.template source<char>(*this, offset, bytes, where), bytes, where);
  }
  template <class T, class Properties>
  void copy(const candor::detail::innermost_element<T>* from, device_global<T, Properties>& to,
            std::size_t count = candor::detail::element_count<T>, std::size_t first = 0, CANDOR_CALLER) {
    copy(from, to.template destination<candor::detail::innermost_element<T>>(*this, first, count, where), count, where);
  }
  template <class T, class Properties>
  void copy(const device_global<T, Properties>& from, candor::detail::innermost_element<T>* to,
            std::size_t count = candor::detail::element_count<T>, std::size_t first = 0, CANDOR_CALLER) {
    copy(from.template source<candor::detail::innermost_element<T>>(*this, first, count, where), to, count, where);
  }

  template <class From, class T, if_accessor<From> = 0> void copy(const From& from, T* to, CANDOR_CALLER) {
    copy_box(to, from, nullptr, where);
  }
  template <class T, class To, if_accessor<To> = 0> void copy(const T* from, const To& to, CANDOR_CALLER) {
    copy_box(to, from, nullptr, where);
  }
  template <class From, class To, if_accessor<From> = 0, if_accessor<To> = 0>
  void copy(const From& from, const To& to, CANDOR_CALLER) {
    copy_box(to, from, nullptr, where);
  }
  template <class From, class T, if_accessor<From> = 0>
  void copy(const From& from, std::shared_ptr<T> to, CANDOR_CALLER) {
    copy_box(to.get(), from, to, where);
  }
  template <class T, class To, if_accessor<To> = 0> void copy(std::shared_ptr<T> from, const To& to, CANDOR_CALLER) {
    copy_box(to, from.get(), from, where);
  }

  template <class T, int D, access_mode M, target G, access::placeholder P>
  void fill(const accessor<T, D, M, G, P>& to, const candor::detail::as_given<T>& pattern, CANDOR_CALLER) {
    fill_box(to, &pattern, where);
  }
  template <class Accessor, if_accessor<Accessor> = 0> void update_host(const Accessor& accessor, CANDOR_CALLER) {
    update_host_end(accessor, where);
  }

private:
  friend class queue;
  friend struct candor::detail::private_access;
  using location = candor::source_location;
  using kind = candor::detail::argument_kind;
  using copy_end = candor::detail::copy_end;

  handler(const queue& target, candor::detail::event_list dependencies, location where);

  /// Submits the command group.
  event finish();

  template <class Name, class Space, class First, class... Rest>
  void launch(location where, Space space, const First& first, const Rest&... rest) {
    if constexpr (std::is_same_v<First, kernel>)
      launch_object(first, candor::detail::request_for_object(space), where);
    else if constexpr (candor::detail::is_reduction<First>)
      candor::detail::launch_with_reductions<Name>(*this, where, space, first, rest...);
    else
      candor::detail::launch<Name>(*this, where, space, first, rest...);
  }

  template <class Name, class Space, class Pack, class First, class... Rest>
  void launch(location where, Space space, const properties<Pack>& list, const First& first, const Rest&... rest) {
    candor::detail::set_launch_properties(*this, list, where);
    launch<name_with<Name, Pack, First>>(where, space, first, rest...);
  }

  void run_on_host(std::unique_ptr<void, void (*)(void*)> task, void (*call)(void*, candor::runtime::RunningTask*),
                   std::size_t size, bool interoperates, location where);
  void mark_native_command();
  void launch_object(const kernel& object, const candor::detail::launch_request& request, location where);
  void set_value(int index, candor::detail::argument given, location where);
  void set_pointer(int index, const void* address, location where);
  void set_local(int index, candor::detail::argument given, std::size_t bytes, location where);
  void set_accessor(int index, candor::detail::argument given, const copy_end& accessor, location where);
  void set_dynamic(int index, const candor::detail::dynamic_argument& parameter, location where);
  void set_constant(const void* id, const void* value, std::size_t bytes, location where);
  const void* find_constant(const void* id, location where) const;
  void require_end(const copy_end& accessor, location where);
  void copy_elements(void* to, const void* from, std::size_t count, std::size_t size, location where);
  void fill_elements(void* to, const void* pattern, std::size_t count, std::size_t size, location where);
  void copy_box(const copy_end& to, const copy_end& from, std::shared_ptr<const void> keep_alive, location where);
  void fill_box(const copy_end& to, const void* pattern, location where);
  void update_host_end(const copy_end& accessor, location where);

  candor::runtime::CommandGroup* impl_;
};

} // namespace sycl
