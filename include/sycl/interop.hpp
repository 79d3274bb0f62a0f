// This header has `get_native` and the `make_` functions. docs/interop.md says who owns each native object.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/queue.hpp>

namespace candor::detail {

native_output natives_of(sycl::backend backend, const sycl::platform& object, source_location where);
native_output natives_of(sycl::backend backend, const sycl::device& object, source_location where);
native_output natives_of(sycl::backend backend, const sycl::context& object, source_location where);
native_output natives_of(sycl::backend backend, const sycl::queue& object, source_location where);
native_output natives_of(sycl::backend backend, const sycl::event& object, source_location where);
native_output natives_of(sycl::backend backend, const sycl::kernel& object, source_location where);
native_output natives_of(sycl::backend backend, const any_bundle& object, source_location where);
native_output natives_of(sycl::backend backend, runtime::Buffer& buffer, source_location where);

template <class T, int D, class A>
native_output natives_of(sycl::backend backend, const sycl::buffer<T, D, A>& object, source_location where) {
  return natives_of(backend, *private_access::impl(object), where);
}

sycl::platform platform_from(sycl::backend backend, const native_input& input, source_location where);
sycl::device device_from(sycl::backend backend, const native_input& input, source_location where);
sycl::context context_from(sycl::backend backend, const native_input& input, const sycl::async_handler& handler,
                           source_location where);
sycl::queue queue_from(sycl::backend backend, const native_input& input, const sycl::context& owner,
                       const sycl::async_handler& handler, source_location where);
sycl::event event_from(sycl::backend backend, const native_input& input, const sycl::context& owner,
                       source_location where);
sycl::kernel kernel_from(sycl::backend backend, const native_input& input, const sycl::context& owner,
                         source_location where);

/// Creates a buffer over native memory, and stores its range in `setup`.
buffer_handle buffer_from(sycl::backend backend, const native_input& input, const sycl::context& owner,
                          const sycl::event& ready, buffer_setup& setup, source_location where);

any_bundle bundle_of_programs(sycl::backend backend, const sycl::context& owner,
                              const std::vector<sycl::device>& devices, const native_input& programs,
                              sycl::bundle_state state, source_location where);

} // namespace candor::detail

namespace sycl {

/// These two overloads are for kernels. Source code does not distinguish address spaces, so every backend returns a
/// plain pointer.
template <backend Backend, class T, int D, access_mode M, target G, access::placeholder P>
T* get_native(const accessor<T, D, M, G, P>& object) noexcept {
  return const_cast<T*>(object.template get_multi_ptr<access::decorated::no>().get());
}
template <backend Backend, class T, int D> T* get_native(const local_accessor<T, D>& object) noexcept {
  return object.template get_multi_ptr<access::decorated::no>().get();
}

template <backend Backend, class T> backend_return_t<Backend, T> get_native(const T& object, CANDOR_CALLER) {
  return candor::detail::to_returned<Backend, T>(candor::detail::natives_of(Backend, object, where));
}

template <backend Backend> platform make_platform(const backend_input_t<Backend, platform>& native, CANDOR_CALLER) {
  return candor::detail::platform_from(Backend, candor::detail::to_input(native), where);
}

template <backend Backend> device make_device(const backend_input_t<Backend, device>& native, CANDOR_CALLER) {
  return candor::detail::device_from(Backend, candor::detail::to_input(native), where);
}

template <backend Backend>
context make_context(const backend_input_t<Backend, context>& native, const async_handler& handler = {},
                     CANDOR_CALLER) {
  return candor::detail::context_from(Backend, candor::detail::to_input(native), handler, where);
}

template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue>& native, const context& owner, const async_handler& handler = {},
                 CANDOR_CALLER) {
  return candor::detail::queue_from(Backend, candor::detail::to_input(native), owner, handler, where);
}

template <backend Backend>
event make_event(const backend_input_t<Backend, event>& native, const context& owner, CANDOR_CALLER) {
  return candor::detail::event_from(Backend, candor::detail::to_input(native), owner, where);
}

template <backend Backend, class T, int Dimensions = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, Allocator> make_buffer(const backend_input_t<Backend, buffer<T, Dimensions, Allocator>>& native,
                                             const context& owner, const event& ready = {}, CANDOR_CALLER) {
  static_assert(Dimensions == 1, "native memory has one dimension; reinterpret the buffer for more");
  candor::detail::buffer_setup setup{};
  setup.element_size = sizeof(T);
  setup.alignment = alignof(T);
  auto made = candor::detail::buffer_from(Backend, candor::detail::to_input(native), owner, ready, setup, where);
  return candor::detail::private_access::make<buffer<T, 1, Allocator>>(std::move(made), range<1>(setup.range[2]),
                                                                       Allocator());
}

template <backend Backend, bundle_state State>
kernel_bundle<State> make_kernel_bundle(const backend_input_t<Backend, kernel_bundle<State>>& native,
                                        const context& owner, CANDOR_CALLER) {
  return candor::detail::in_state<State>(candor::detail::bundle_of_programs(
      Backend, owner, owner.get_devices(), candor::detail::to_input(native), State, where));
}

template <backend Backend>
kernel make_kernel(const backend_input_t<Backend, kernel>& native, const context& owner, CANDOR_CALLER) {
  return candor::detail::kernel_from(Backend, candor::detail::to_input(native), owner, where);
}

} // namespace sycl
