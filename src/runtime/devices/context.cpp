#include "runtime/devices/context.hpp"

#include "runtime/base/cleanup.hpp"

#include <algorithm>

namespace candor::runtime {

Context::Context(std::vector<Device*> members, sycl::async_handler handler, const sycl::property_list& properties)
    : devices(std::move(members)), handler(std::move(handler)), properties(properties) {
  if (devices.empty())
    raise(
        Report(Code::invalid_argument, "a context needs at least one device").fix("pass a device, or no list at all"));
  for (const Device* device : devices)
    if (&device->platform != &devices[0]->platform)
      raise(Report(Code::invalid_argument, "{} and {} are of different platforms, and cannot share a context",
                   devices[0]->id, device->id)
                .fix("give each its own context; buffers move between contexts by themselves"));
  for (Device* device : devices) ++device->holders;
}

Context::~Context() {
  for (Device* device : devices) --device->holders;
}

std::shared_ptr<Context> Context::make(std::vector<Device*> members, sycl::async_handler handler,
                                       const sycl::property_list& properties) {
  return destroyed_outside_locks(std::make_shared<Context>(std::move(members), std::move(handler), properties));
}

Device& Context::member(const Device& device, source_location where) const {
  for (Device* member : devices)
    if (&member->primary == &device.primary) return *member;
  if (std::ranges::any_of(devices, [&](const Device* member) { return device.is_within(*member); }))
    return device.primary;
  std::vector<std::string_view> ids;
  ids.reserve(devices.size());
  for (const Device* member : devices) ids.push_back(member->id);
  raise(
      device
          .about(Report(Code::device_not_in_context, "{} is not in the context, which holds {}", device.id, join(ids)))
          .at(where)
          .fix("make the context from {}", device.id));
}

const std::shared_ptr<Context>& default_context(Platform& platform) {
  std::call_once(platform.context_made_,
                 [&] { platform.default_context_ = std::make_shared<Context>(platform.devices); });
  return platform.default_context_;
}

} // namespace candor::runtime
