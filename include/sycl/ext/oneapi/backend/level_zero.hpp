// Level Zero's native types, as DPC++ has them.
#pragma once

#include <sycl/sycl.hpp>

#include <variant>

struct _ze_command_list_handle_t;
struct _ze_command_queue_handle_t;
struct _ze_context_handle_t;
struct _ze_device_handle_t;
struct _ze_driver_handle_t;
struct _ze_event_handle_t;
struct _ze_kernel_handle_t;
struct _ze_module_handle_t;

namespace sycl::ext::oneapi::level_zero {

/// Whether the SYCL object destroys the native one. A context is never destroyed.
enum class ownership { transfer, keep };

} // namespace sycl::ext::oneapi::level_zero

namespace candor::detail {
namespace ze {

using sycl::ext::oneapi::level_zero::ownership;

/// A command list has to be an immediate one.
using stream = std::variant<_ze_command_queue_handle_t*, _ze_command_list_handle_t*>;

// NOLINTBEGIN(readability-identifier-naming): the members have DPC++'s names
template <class Handle> struct object {
  Handle NativeHandle;
  ownership Ownership = ownership::transfer;
};

struct context {
  _ze_context_handle_t* NativeHandle;
  std::vector<sycl::device> DeviceList;
  ownership Ownership = ownership::transfer;
};

struct queue {
  stream NativeHandle;
  sycl::device Device;
  ownership Ownership = ownership::transfer;
  sycl::property_list Properties{};
};

struct kernel {
  sycl::kernel_bundle<sycl::bundle_state::executable> KernelBundle;
  _ze_kernel_handle_t* NativeHandle;
  ownership Ownership = ownership::transfer;
};
// NOLINTEND(readability-identifier-naming)

inline native_input input_of(const void* handle, ownership owner) {
  return {{reinterpret_cast<native>(handle)}, owner == ownership::transfer};
}

} // namespace ze

template <class Handle> struct native_form<ze::object<Handle>> {
  static native_input input(const ze::object<Handle>& given) {
    return ze::input_of(given.NativeHandle, given.Ownership);
  }
};

template <> struct native_form<ze::context> {
  static native_input input(const ze::context& given) {
    native_input context = ze::input_of(given.NativeHandle, given.Ownership);
    context.devices = given.DeviceList;
    return context;
  }
};

template <> struct native_form<ze::queue> {
  static native_input input(const ze::queue& given) {
    native_input queue =
        std::visit([&](auto* handle) { return ze::input_of(handle, given.Ownership); }, given.NativeHandle);
    queue.batches = given.NativeHandle.index() == 0;
    queue.devices = {given.Device};
    queue.properties = given.Properties;
    return queue;
  }
};

template <> struct native_form<ze::kernel> {
  static native_input input(const ze::kernel& given) {
    native_input kernel = ze::input_of(given.NativeHandle, given.Ownership);
    kernel.bundle = &given.KernelBundle;
    return kernel;
  }
};

template <> struct native_form<ze::stream> {
  static ze::stream from(const native_output& output) {
    if (output.batches) return native_form<_ze_command_queue_handle_t*>::from(output);
    return native_form<_ze_command_list_handle_t*>::from(output);
  }
};

CANDOR_NATIVE(level_zero, platform, _ze_driver_handle_t*)
CANDOR_NATIVE(level_zero, device, _ze_device_handle_t*)
CANDOR_NATIVE(level_zero, context, ze::context, _ze_context_handle_t*)
CANDOR_NATIVE(level_zero, queue, ze::queue, ze::stream)
CANDOR_NATIVE(level_zero, event, ze::object<_ze_event_handle_t*>, _ze_event_handle_t*)
CANDOR_NATIVE(level_zero, kernel, ze::kernel, _ze_kernel_handle_t*)
CANDOR_NATIVE_BUFFER(level_zero, ze::object<void*>, void*)
CANDOR_NATIVE_BUNDLE(level_zero, ze::object<_ze_module_handle_t*>, std::vector<_ze_module_handle_t*>)

} // namespace candor::detail
