// Holds the native objects that the user has wrapped in SYCL objects.
#pragma once

#include "runtime/devices/device.hpp"

namespace candor::runtime {

/// A reference to a native object. Where the driver counts references, it keeps the object alive. Elsewhere it destroys
/// the object at its own end if the user has handed over ownership.
class Native {
public:
  Native(Device& device, candor_object kind, candor_native handle, bool handed_over);
  Native(const Native&) = delete;
  Native& operator=(const Native&) = delete;
  ~Native();

  /// Takes over a reference that an adapter has just returned.
  static std::shared_ptr<const Native> take(Device& device, candor_object kind, candor_native handle);

  Device& device;
  const candor_object kind;
  const candor_native handle;

private:
  bool owned_;
};

using NativeRef = std::shared_ptr<const Native>;

/// Wraps a handle from the user. Throws if the handle is null, unless it names the driver's default stream.
NativeRef hold(Device& device, candor_object kind, candor_native handle, bool handed_over);

/// Returns the adapter's interoperability functions. Throws unless the device is of the backend that the user named.
const candor_interop& interop_of(const Device& device, sycl::backend named);

} // namespace candor::runtime
