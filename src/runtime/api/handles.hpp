// Converts between the public classes and the runtime's objects.
#pragma once

#include "runtime/devices/context.hpp"

#include <sycl/device.hpp>

namespace candor::runtime {

template <class Public> auto& impl(const Public& object) { return *detail::private_access::impl(object); }

inline sycl::device handle(Device& device) { return detail::private_access::make<sycl::device>(&device.primary); }

inline std::vector<sycl::device> handles(const std::vector<Device*>& devices) {
  std::vector<sycl::device> all;
  all.reserve(devices.size());
  for (Device* device : devices) all.push_back(handle(*device));
  return all;
}

/// Returns a kernel bundle's devices as they are opened in a context. Throws if there is none, or if one is not a
/// member.
std::vector<Device*> members_of(const Context& context, const std::vector<sycl::device>& devices,
                                source_location where);

} // namespace candor::runtime

/// Defines what a descriptor returns for `object`.
#define CANDOR_ANSWER(Object, name, ...)                                                                               \
  auto sycl::info::Object::name::query([[maybe_unused]] const sycl::Object& object) -> return_type {                   \
    return __VA_ARGS__;                                                                                                \
  }
