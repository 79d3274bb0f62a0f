#pragma once

#include "runtime/device.hpp"

#include <sycl/property.hpp>

namespace candor::runtime {

/// A set of devices with a handler. Drivers know nothing of it: all contexts share each device's one session.
class Context {
public:
  explicit Context(std::vector<Device*> devices, sycl::async_handler handler = {},
                   const sycl::property_list& properties = {});

  /// Throws unless the device is one of this context's.
  void check_member(const Device& device, source_location where) const;

  const std::vector<Device*> devices;
  const sycl::async_handler handler;
  const sycl::property_list properties;
};

} // namespace candor::runtime
