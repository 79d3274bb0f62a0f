#include "runtime/devices/native.hpp"

#include "runtime/base/process.hpp"

namespace candor::runtime {

Native::Native(Device& device, candor_object kind, candor_native handle, bool handed_over)
    : device(device), kind(kind), handle(handle) {
  const candor_interop& interop = *device.adapter.interop;
  if (interop.retain) device.check(interop.retain(kind, handle));
  owned_ = interop.release && (interop.retain || handed_over);
}

Native::~Native() {
  if (!owned_ || is_forked()) return;
  try {
    device.check_release(device.adapter.interop->release(device.session(), kind, handle));
  } catch (...) {
    print_unthrowable("", current_failure([](Report&) {})); // The device could not be opened.
  }
}

NativeRef Native::take(Device& device, candor_object kind, candor_native handle) {
  auto held = std::make_shared<const Native>(device, kind, handle, false);
  const candor_interop& interop = *device.adapter.interop;
  if (interop.retain) device.check(interop.release(device.session(), kind, handle));
  return held;
}

NativeRef hold(Device& device, candor_object kind, candor_native handle, bool handed_over) {
  const bool has_default_stream = device.adapter.interop->make_current != nullptr;
  if (handle == 0 && !(kind == CANDOR_OBJECT_STREAM && has_default_stream))
    raise(device.about(Report(Code::bad_native, "the native handle is null")
                           .fix("check the result of the driver's call that makes it")));
  return std::make_shared<const Native>(device, kind, handle, handed_over);
}

const candor_interop& interop_of(const Device& device, sycl::backend named) {
  const sycl::backend own = device.platform.backend;
  if (own != named)
    raise(device
              .about(Report(Code::backend_mismatch, "the object is of the {} backend, and the call is for {}",
                            name_of(own), name_of(named)))
              .limit(name_of(named), name_of(own))
              .fix("ask get_backend() first, or set ONEAPI_DEVICE_SELECTOR={}:*", name_of(named)));
  if (!device.adapter.interop)
    raise(device.about(Report(Code::not_supported, "this backend has no native objects")
                           .fix("ask get_backend() first, and use plain pointers on the cpu backend")));
  return *device.adapter.interop;
}

} // namespace candor::runtime
