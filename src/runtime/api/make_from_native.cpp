// Makes SYCL objects from the driver's.
#include "runtime/api/adopted_context.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/devices/backend.hpp"
#include "runtime/kernels/bundle.hpp"
#include "runtime/scheduling/buffer.hpp"
#include "runtime/scheduling/queue.hpp"

#include <sycl/interop.hpp>

namespace candor::detail {
namespace {

using runtime::called_at;
using runtime::Device;
using runtime::hold;
using runtime::impl;
using runtime::interop_of;
using runtime::raise;

[[noreturn]] void refuse_unknown(sycl::backend id, std::string_view what) {
  runtime::Backend& backend = runtime::backend_of(id);
  Report report(Code::bad_native, "{} that this backend lists", what);
  for (const Device* device : backend.findings().hidden)
    report.note("device", "{} ({}) is hidden by {}", device->id, device->info.name,
                runtime::DeviceFilter::current().setting());
  for (const Diagnostic& problem : backend.findings().problems) report.cause(problem);
  raise(report.backend(backend.name()));
}

/// Returns the devices that an object may be on: those that the user named, or else all of the context's.
std::vector<Device*> candidates(sycl::backend backend, const sycl::context& owner, const native_input& input) {
  interop_of(*impl(owner).devices[0], backend);
  if (input.devices.empty()) return impl(owner).devices;
  return {&impl(owner).member(impl(input.devices[0]), {})};
}

} // namespace

sycl::platform platform_from(sycl::backend backend, const native_input& input, source_location where) {
  return called_at(where, [&] {
    for (runtime::Platform* platform : runtime::backend_of(backend).findings().platforms)
      if (platform->info.native == input.handles[0]) return private_access::make<sycl::platform>(platform);
    refuse_unknown(backend, "the handle is of no platform");
  });
}

sycl::device device_from(sycl::backend backend, const native_input& input, source_location where) {
  return called_at(where, [&] {
    for (Device* device : runtime::backend_of(backend).findings().devices)
      if (device->info.native == input.handles[0]) return runtime::handle(*device);
    refuse_unknown(backend, "the handle is of no device");
  });
}

sycl::context context_from(sycl::backend backend, const native_input& input, const sycl::async_handler& handler,
                           source_location where) {
  return called_at(where, [&] {
    if (input.handles[0] == 0)
      raise(Report(Code::bad_native, "the native handle is null")
                .fix("check the result of the driver's call that makes it")
                .backend(runtime::backend_of(backend).name()));
    // A Level Zero context does not tell its devices, so there the user names them.
    const bool named = backend == sycl::backend::level_zero;
    std::vector<Device*> devices = runtime::backend_of(backend).findings().devices;
    if (named) {
      devices.clear();
      for (const sycl::device& device : input.devices) devices.push_back(&impl(device));
    }
    for (const Device* device : devices) interop_of(*device, backend);
    const std::shared_ptr<runtime::Context> context = runtime::adopt_context(devices, input.handles[0], handler);
    if (!context) refuse_unknown(backend, "the context holds no device");
    return private_access::make<sycl::context>(context);
  });
}

sycl::queue queue_from(sycl::backend backend, const native_input& input, const sycl::context& owner,
                       const sycl::async_handler& handler, source_location where) {
  return called_at(where, [&] {
    const candor_object kind = input.batches ? CANDOR_OBJECT_BATCH_QUEUE : CANDOR_OBJECT_STREAM;
    for (Device* device : candidates(backend, owner, input)) {
      runtime::NativeRef users = hold(*device, kind, input.handles[0], input.handed_over);
      candor_stream stream = nullptr;
      uint32_t traits = 0;
      device->check(device->adapter.interop->stream_adopt(device->session(), kind, users->handle, &stream, &traits));
      if (!stream) continue;

      using namespace sycl::property::queue;
      const bool ordered = (traits & CANDOR_STREAM_IN_ORDER) || input.properties.has_property<in_order>();
      const bool timed = (traits & CANDOR_STREAM_TIMED) || input.properties.has_property<enable_profiling>();
      const sycl::property_list properties[2][2] = {{{}, {enable_profiling()}},
                                                    {{in_order()}, {in_order(), enable_profiling()}}};
      const auto queue =
          std::make_shared<runtime::Queue>(*device, private_access::impl(owner), handler, properties[ordered][timed]);
      queue->streams.adopt_stream(std::move(users), stream);
      return private_access::make<sycl::queue>(queue);
    }
    raise(impl(owner)
              .devices[0]
              ->about(Report(Code::bad_native, "the native queue is of none of the context's devices"))
              .fix("make the SYCL context from the native queue's own, with make_context"));
  });
}

/// The event is that of a command which waits for the native ones, on a queue of its own.
sycl::event event_from(sycl::backend backend, const native_input& input, const sycl::context& owner,
                       source_location where) {
  return called_at(where, [&] {
    Device& device = *candidates(backend, owner, input)[0];
    const auto queue =
        std::make_shared<runtime::Queue>(device, private_access::impl(owner), nullptr, sycl::property_list());
    runtime::NativeWait wait;
    for (const native handle : input.handles)
      wait.events.push_back(hold(device, CANDOR_OBJECT_EVENT, handle, input.handed_over));
    const runtime::NodeRef node = queue->make_node(where);
    node->draft().kind = std::move(wait);
    node->observer = runtime::observer().observe(nullptr);
    auto event = private_access::make<sycl::event>(node.get());
    queue->submit(*node);
    return event;
  });
}

buffer_handle buffer_from(sycl::backend backend, const native_input& input, const sycl::context& owner,
                          const sycl::event& ready, buffer_setup& setup, source_location where) {
  return called_at(where, [&] {
    Device& device = *candidates(backend, owner, input)[0];
    runtime::NativeRef users = hold(device, CANDOR_OBJECT_MEMORY, input.handles[0], input.handed_over);
    void* address = nullptr;
    uint64_t bytes = 0;
    device.check(device.adapter.interop->memory_info(device.session(), reinterpret_cast<candor_memory>(users->handle),
                                                     &address, &bytes));
    setup.range = {{1, 1, bytes / setup.element_size}};
    auto buffer = std::make_shared<runtime::Buffer>(setup, where);
    buffer->storage().adopt(std::move(users), address, runtime::NodeRef(private_access::impl(ready)));
    return buffer;
  });
}

sycl::kernel kernel_from(sycl::backend backend, const native_input& input, const sycl::context& owner,
                         source_location where) {
  return called_at(where, [&] {
    Device& device = *candidates(backend, owner, input)[0];
    const runtime::NativeRef users = hold(device, CANDOR_OBJECT_KERNEL, input.handles[0], input.handed_over);
    return private_access::make<sycl::kernel>(
        runtime::adopt_kernel(private_access::impl(owner), users, input.bundle ? &impl(*input.bundle) : nullptr));
  });
}

} // namespace candor::detail
