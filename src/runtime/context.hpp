#pragma once

#include "runtime/device.hpp"

#include <sycl/property.hpp>

namespace candor::runtime {

/// A set of devices with a handler. Drivers know nothing of it: all contexts share each device's one session, except
/// those that `make_context` has made from a driver's.
class Context {
public:
  explicit Context(std::vector<Device*> members, sycl::async_handler handler = {},
                   const sycl::property_list& properties = {});

  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// The user may destroy a borrowed native context next, so this waits for its deferred frees.
  ~Context();

  /// Makes one whose handler is never destroyed under a lock of the runtime's.
  static std::shared_ptr<Context> make(std::vector<Device*> members, sycl::async_handler handler,
                                       const sycl::property_list& properties = {});

  /// The device as it is opened in this context. Throws unless it is one of the context's, or a part of one.
  Device& member(const Device& device, source_location where) const;

  const std::vector<Device*> devices;
  const sycl::async_handler handler;
  const sycl::property_list properties;
};

} // namespace candor::runtime
