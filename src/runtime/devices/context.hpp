#pragma once

#include "runtime/devices/device.hpp"

#include <sycl/property.hpp>

namespace candor::runtime {

class DeviceGlobals;

/// A set of devices with an async handler. Drivers know nothing of it: all contexts share each device's one session,
/// except those that `make_context` has made from a native context.
class Context {
public:
  explicit Context(std::vector<Device*> members, sycl::async_handler handler = {},
                   const sycl::property_list& properties = {});
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// Makes a context whose handler is never destroyed under a lock of the runtime.
  static std::shared_ptr<Context> make(std::vector<Device*> members, sycl::async_handler handler,
                                       const sycl::property_list& properties = {});

  /// Returns the device as it is opened in this context. Throws unless it is a member, or a sub-device of one.
  Device& member(const Device& device, source_location where) const;

  const std::vector<Device*> devices;
  const sycl::async_handler handler;
  const sycl::property_list properties;

  /// The context's instances of `device_global` variables. api/ext/device_globals.cpp makes this at its first use.
  std::shared_ptr<DeviceGlobals> device_globals;
  std::once_flag device_globals_made;
};

/// Returns the context of all of a platform's devices, which queues use unless they are given another.
const std::shared_ptr<Context>& default_context(Platform& platform);

} // namespace candor::runtime
