#pragma once

#include <sycl/context.hpp>
#include <sycl/handler.hpp>

#include <optional>

namespace sycl {

namespace info::queue {
CANDOR_INFO(queue, context, sycl::context)
CANDOR_INFO(queue, device, sycl::device)
} // namespace info::queue

class queue {
  template <class Selector> using if_selector = candor::detail::when<candor::detail::is_selector<Selector>>;
  using after = candor::detail::event_list;
  using unnamed = candor::detail::unnamed_kernel;
  template <class T, class Properties> using device_global = ext::oneapi::experimental::device_global<T, Properties>;

public:
  queue(CANDOR_CALLER) : queue(property_list(), where) {}
  explicit queue(const property_list& properties, CANDOR_CALLER);
  explicit queue(const async_handler& handler, const property_list& properties = {}, CANDOR_CALLER);
  explicit queue(const device& target, const property_list& properties = {}, CANDOR_CALLER);
  explicit queue(const device& target, const async_handler& handler, const property_list& properties = {},
                 CANDOR_CALLER);
  explicit queue(const context& owner, const device& target, const property_list& properties = {}, CANDOR_CALLER);
  explicit queue(const context& owner, const device& target, const async_handler& handler,
                 const property_list& properties = {}, CANDOR_CALLER);

  template <class Selector, if_selector<Selector> = 0>
  explicit queue(const Selector& selector, const property_list& properties = {}, CANDOR_CALLER)
      : queue(device(selector, where), properties, where) {}
  template <class Selector, if_selector<Selector> = 0>
  explicit queue(const Selector& selector, const async_handler& handler, const property_list& properties = {},
                 CANDOR_CALLER)
      : queue(device(selector, where), handler, properties, where) {}
  template <class Selector, if_selector<Selector> = 0>
  explicit queue(const context& owner, const Selector& selector, const property_list& properties = {}, CANDOR_CALLER)
      : queue(owner, device(selector, where), properties, where) {}
  template <class Selector, if_selector<Selector> = 0>
  explicit queue(const context& owner, const Selector& selector, const async_handler& handler,
                 const property_list& properties = {}, CANDOR_CALLER)
      : queue(owner, device(selector, where), handler, properties, where) {}

  backend get_backend() const noexcept;
  context get_context() const;
  device get_device() const;
  bool is_in_order() const noexcept { return has_property<property::queue::in_order>(); }
  CANDOR_GET_INFO
  CANDOR_PROPERTY_QUERIES(properties())

  /// Without an async handler, this throws what went wrong on the device.
  void wait(CANDOR_CALLER) const;
  void wait_and_throw(CANDOR_CALLER) const;
  void throw_asynchronous() const;

  /// Whether all of its commands have finished.
  bool khr_empty() const;
  bool ext_oneapi_empty() const { return khr_empty(); }
  /// Work makes progress without this. It only spares the CPU device its short wait for more.
  void khr_flush() const;

  event ext_oneapi_submit_barrier(CANDOR_CALLER) const;
  event ext_oneapi_submit_barrier(const std::vector<event>& events, CANDOR_CALLER) const;

  // These two are for an in-order queue. The second makes its later commands wait for the event.
  std::optional<event> ext_oneapi_get_last_event(CANDOR_CALLER) const;
  void ext_oneapi_set_external_event(const event& external, CANDOR_CALLER) const;

  event ext_oneapi_graph(const candor::detail::executable_graph& graph, after dependencies = {}, CANDOR_CALLER) const;
  ext::oneapi::experimental::queue_state ext_oneapi_get_state() const;
  candor::detail::modifiable_graph ext_oneapi_get_graph(CANDOR_CALLER) const;

  template <class CommandGroup> event submit(CommandGroup&& command_group, CANDOR_CALLER) const {
    handler group(*this, {}, where);
    command_group(group);
    return group.finish();
  }

  template <class CommandGroup>
  event submit(CommandGroup&& command_group, const queue& secondary, CANDOR_CALLER) const {
#ifdef __cpp_exceptions
    try {
      return submit(command_group, where);
    } catch (const exception&) {
      return secondary.submit(command_group, where);
    }
#else
    return static_cast<void>(secondary), submit(command_group, where);
#endif
  }

  template <class Name = unnamed, class Kernel> event single_task(const Kernel& kernel, CANDOR_CALLER) const {
    return single_task<Name>(after(), kernel, where);
  }
  template <class Name = unnamed, class Kernel>
  event single_task(after dependencies, const Kernel& kernel, CANDOR_CALLER) const {
    handler group(*this, dependencies, where);
    group.single_task<Name>(kernel, where);
    return group.finish();
  }
  template <class Name = unnamed, class Pack, class Kernel>
  event single_task(const ext::oneapi::experimental::properties<Pack>& list, const Kernel& kernel,
                    CANDOR_CALLER) const {
    return single_task<Name>(after(), list, kernel, where);
  }
  template <class Name = unnamed, class Pack, class Kernel>
  event single_task(after dependencies, const ext::oneapi::experimental::properties<Pack>& list, const Kernel& kernel,
                    CANDOR_CALLER) const {
    handler group(*this, dependencies, where);
    group.single_task<Name>(list, kernel, where);
    return group.finish();
  }

  event memcpy(void* to, const void* from, std::size_t bytes, after dependencies = {}, CANDOR_CALLER) const;
  event memset(void* to, int value, std::size_t bytes, after dependencies = {}, CANDOR_CALLER) const;
  event prefetch(const void* address, std::size_t bytes, after dependencies = {}, CANDOR_CALLER) const;
  event mem_advise(const void* address, std::size_t bytes, int advice, after dependencies = {}, CANDOR_CALLER) const;

  template <class T> event copy(const T* from, T* to, std::size_t count, after dependencies = {}, CANDOR_CALLER) const {
    handler group(*this, dependencies, where);
    group.copy(from, to, count, where);
    return group.finish();
  }
  template <class T>
  event fill(void* to, const T& pattern, std::size_t count, after dependencies = {}, CANDOR_CALLER) const {
    handler group(*this, dependencies, where);
    group.fill(to, pattern, count, where);
    return group.finish();
  }

  template <class T, class Properties>
  event memcpy(device_global<T, Properties>& to, const void* from, std::size_t bytes = sizeof(T),
               std::size_t offset = 0, after dependencies = {}, CANDOR_CALLER) const {
    handler group(*this, dependencies, where);
    group.memcpy(to, from, bytes, offset, where);
    return group.finish();
  }
  template <class T, class Properties>
  event memcpy(void* to, const device_global<T, Properties>& from, std::size_t bytes = sizeof(T),
               std::size_t offset = 0, after dependencies = {}, CANDOR_CALLER) const {
    handler group(*this, dependencies, where);
    group.memcpy(to, from, bytes, offset, where);
    return group.finish();
  }
  template <class T, class Properties>
  event copy(const candor::detail::innermost_element<T>* from, device_global<T, Properties>& to,
             std::size_t count = candor::detail::element_count<T>, std::size_t first = 0, after dependencies = {},
             CANDOR_CALLER) const {
    handler group(*this, dependencies, where);
    group.copy(from, to, count, first, where);
    return group.finish();
  }
  template <class T, class Properties>
  event copy(const device_global<T, Properties>& from, candor::detail::innermost_element<T>* to,
             std::size_t count = candor::detail::element_count<T>, std::size_t first = 0, after dependencies = {},
             CANDOR_CALLER) const {
    handler group(*this, dependencies, where);
    group.copy(from, to, count, first, where);
    return group.finish();
  }

  /// After the index space may come dependencies; the rest is as for `handler::parallel_for`.
#define CANDOR_PARALLEL_FOR(Space)                                                                                     \
  template <class Name = unnamed, class... Rest>                                                                       \
  event parallel_for(candor::detail::located<Space> space, const Rest&... rest) const {                                \
    return launch<Name>(space.where, space.value, rest...);                                                            \
  }                                                                                                                    \
  template <class Name = unnamed, class... Rest>                                                                       \
  event parallel_for(candor::detail::located<Space> space, std::initializer_list<event> dependencies,                  \
                     const Rest&... rest) const {                                                                      \
    return launch<Name>(space.where, space.value, dependencies, rest...);                                              \
  }
  CANDOR_INDEX_SPACES(CANDOR_PARALLEL_FOR)
#undef CANDOR_PARALLEL_FOR

  // These take placeholder accessors.
  template <class From, class To,
            candor::detail::when<!candor::detail::is_device_global<From> && !candor::detail::is_device_global<To>> = 0>
  event copy(const From& from, const To& to, CANDOR_CALLER) const {
    return submit([&](handler& group) { group.copy(from, to, where); }, where);
  }
  template <class T, int D, access_mode M, target G, access::placeholder P>
  event fill(const accessor<T, D, M, G, P>& to, const candor::detail::as_given<T>& pattern, CANDOR_CALLER) const {
    return submit([&](handler& group) { group.fill(to, pattern, where); }, where);
  }
  template <class Accessor> event update_host(const Accessor& accessor, CANDOR_CALLER) const {
    return submit([&](handler& group) { group.update_host(accessor, where); }, where);
  }

private:
  CANDOR_REFERENCE_SEMANTICS(queue)
  queue(candor::detail::internal, std::shared_ptr<candor::runtime::Queue> impl) noexcept : impl_(std::move(impl)) {}

  const property_list& properties() const noexcept;

  template <class Name, class Space, class First, class... Rest>
  event launch(candor::source_location where, Space space, const First& first, const Rest&... rest) const {
    if constexpr (std::is_convertible_v<const First&, after>) {
      handler group(*this, first, where);
      group.launch<Name>(where, space, rest...);
      return group.finish();
    } else {
      return launch<Name>(where, space, after(), first, rest...);
    }
  }

  std::shared_ptr<candor::runtime::Queue> impl_;
};

} // namespace sycl

template <>
inline constexpr bool candor::detail::owns_properties<candor::detail::property_owner::queue, sycl::queue> = true;

template <> struct std::hash<sycl::queue> : candor::detail::hash_by_identity<sycl::queue> {};
