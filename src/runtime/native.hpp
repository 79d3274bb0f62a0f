// The user's own objects of a driver, inside SYCL objects.
#pragma once

#include "runtime/device.hpp"

namespace candor::runtime {

/// Keeps a native object alive, where the driver counts references. Elsewhere it destroys the object in the end if
/// the user has handed it over.
class Native {
public:
  Native(Device& device, candor_object kind, candor_native handle, bool handed_over);
  Native(const Native&) = delete;
  Native& operator=(const Native&) = delete;
  ~Native();

  /// For a reference that an adapter has just given.
  static std::shared_ptr<const Native> take(Device& device, candor_object kind, candor_native handle);

  Device& device;
  const candor_object kind;
  const candor_native handle;

private:
  bool owned_;
};

using NativeRef = std::shared_ptr<const Native>;

/// For a handle from the user. Throws if it is null, unless that is a stream, where it may be the default one.
NativeRef hold(Device& device, candor_object kind, candor_native handle, bool handed_over);

/// The device's interoperability entries. Throws unless it is of the backend that the user named.
const candor_interop& interop_of(const Device& device, sycl::backend named);

} // namespace candor::runtime
