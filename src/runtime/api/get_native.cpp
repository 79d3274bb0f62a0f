// Returns the driver's objects behind SYCL objects. Where the driver counts references, the user gets one with each
// handle from `get_native`, and none from an interop_handle.
#include "runtime/api/handles.hpp"
#include "runtime/kernels/bundle.hpp"
#include "runtime/kernels/requirements.hpp"
#include "runtime/scheduling/buffer.hpp"
#include "runtime/scheduling/queue.hpp"
#include "runtime/scheduling/scheduler.hpp"
#include "runtime/streams/running_task.hpp"

#include <sycl/interop.hpp>

#include <algorithm>

using namespace candor;
using detail::native;
using detail::native_output;
using runtime::called_at;
using runtime::Device;
using runtime::impl;
using runtime::interop_of;
using runtime::raise;

namespace {

native handle_of(Device& device, candor_object kind, void* object) {
  candor_native handle = 0;
  device.check(device.adapter.interop->native_of(kind, object, &handle));
  return handle;
}

native_output contexts_of(sycl::backend backend, const runtime::Context& context) {
  interop_of(*context.devices[0], backend);
  native_output all;
  for (Device* device : context.devices)
    if (const native handle = handle_of(*device, CANDOR_OBJECT_CONTEXT, device->session());
        std::ranges::count(all.handles, handle) == 0)
      all.handles.push_back(handle);
  return all;
}

native_output stream_of(runtime::Stream& stream) {
  const auto [kind, handle] = stream.native();
  return {{handle}, kind == CANDOR_OBJECT_BATCH_QUEUE};
}

native_output retained(const Device& device, candor_object kind, native_output output) {
  if (const auto retain = device.adapter.interop->retain)
    for (const native handle : output.handles) device.check(retain(kind, handle));
  return output;
}

native memory_at(const Device& device, candor_place place, uint64_t bytes) {
  candor_native handle = 0;
  device.check(device.adapter.interop->native_memory(place, bytes, &handle));
  return handle;
}

} // namespace

namespace candor::detail {

native_output natives_of(sycl::backend backend, const sycl::platform& object, source_location where) {
  called_at(where, [&] { interop_of(*impl(object).devices[0], backend); });
  return {{impl(object).info.native}};
}

native_output natives_of(sycl::backend backend, const sycl::device& object, source_location where) {
  // Native calls come next, and those need a current context. Opening the device gives one to a thread that has none.
  called_at(where, [&] {
    if (interop_of(impl(object), backend).make_current) impl(object).session();
  });
  return {{impl(object).info.native}};
}

native_output natives_of(sycl::backend backend, const sycl::context& object, source_location where) {
  return called_at(where, [&] {
    return retained(*impl(object).devices[0], CANDOR_OBJECT_CONTEXT, contexts_of(backend, impl(object)));
  });
}

native_output natives_of(sycl::backend backend, const sycl::queue& object, source_location where) {
  return called_at(where, [&] {
    interop_of(impl(object).device, backend);
    return retained(impl(object).device, CANDOR_OBJECT_STREAM, stream_of(impl(object).streams.share_stream()));
  });
}

native_output natives_of(sycl::backend backend, const sycl::event& object, source_location where) {
  runtime::Node* node = private_access::impl(object);
  if (!node) return {};
  return called_at(where, [&] {
    Device& device = *node->operation().device;
    interop_of(device, backend);
    wait_while_held(*node); // Only then does the driver have the command.
    native_output events;
    if (const auto* wait = node->operation().as<runtime::NativeWait>())
      for (const runtime::NativeRef& users : wait->events) events.handles.push_back(users->handle);
    if (events.handles.empty() && node->stream)
      events.handles.push_back(handle_of(device, CANDOR_OBJECT_EVENT, node->stream->event_after(*node)));
    return retained(device, CANDOR_OBJECT_EVENT, events);
  });
}

native_output natives_of(sycl::backend backend, const sycl::kernel& object, source_location where) {
  return called_at(where, [&] {
    const runtime::BundledKernel& held = impl(object);
    interop_of(*held.bundle->devices[0], backend);
    const auto can_run = [&](const Device* device) { return held.native || !unmet_requirement(*held.kernel, *device); };
    Device& device = **std::ranges::find_if(held.bundle->devices, can_run);
    return retained(device, CANDOR_OBJECT_KERNEL, {{reinterpret_cast<native>(held.binary_on(device).native)}});
  });
}

native_output natives_of(sycl::backend backend, const any_bundle& object, source_location where) {
  return called_at(where, [&] {
    const runtime::Bundle& bundle = impl(object);
    interop_of(*bundle.devices[0], backend);
    native_output programs;
    for (const runtime::NativeRef& program : bundle.programs) programs.handles.push_back(program->handle);
    for (const runtime::BundledKernel& held : bundle.kernels)
      for (Device* device : bundle.devices)
        if (!unmet_requirement(*held.kernel, *device)) programs.handles.push_back(held.binary_on(*device).info.program);
    return retained(*bundle.devices[0], CANDOR_OBJECT_PROGRAM, programs);
  });
}

native_output natives_of(sycl::backend backend, runtime::Buffer& buffer, source_location where) {
  native_output memories;
  for (const auto& [device, memory] : buffer.storage().memories_on(backend))
    memories.handles.push_back(
        called_at(where, [&] { return memory_at(*device, {memory, buffer.begin()}, buffer.bytes()); }));
  return memories;
}

} // namespace candor::detail

namespace sycl {

backend interop_handle::get_backend() const noexcept { return impl_->operation().device->platform.backend; }

native_output interop_handle::device_handle(backend named, source_location where) const {
  return detail::natives_of(named, runtime::handle(*impl_->operation().device), where);
}

native_output interop_handle::context_handles(backend named, source_location where) const {
  return called_at(where, [&] {
    native_output all = contexts_of(named, *impl_->operation().context);
    const native own =
        handle_of(*impl_->operation().device, CANDOR_OBJECT_CONTEXT, impl_->operation().device->session());
    std::iter_swap(all.handles.begin(), std::ranges::find(all.handles, own));
    return all;
  });
}

native_output interop_handle::queue_handle(backend named, source_location where) const {
  return called_at(where, [&] {
    interop_of(*impl_->operation().device, named);
    return stream_of(impl_->share_stream());
  });
}

native_output interop_handle::memory_handle(backend named, uint64_t accessor, source_location where) const {
  return called_at(where, [&] {
    Device& device = *impl_->operation().device;
    interop_of(device, named);
    const runtime::Requirement* need = impl_->operation().requirement_of(accessor);
    if (!need || !need->location)
      raise(device
                .about(
                    Report(Code::invalid_argument, "the accessor is not one that this command group has on the device"))
                .fix("make it with this handler and target::device or, if it is a placeholder, call require"));
    if (!need->place.memory) return native_output{{0}}; // The buffer is empty.
    const native handle = memory_at(device, need->place, need->bytes());
    impl_->lend(runtime::Native::take(device, CANDOR_OBJECT_MEMORY, handle));
    return native_output{{handle}};
  });
}

} // namespace sycl
