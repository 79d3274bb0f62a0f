// Platforms, devices and contexts.
#include "runtime/api/handles.hpp"
#include "runtime/devices/backend.hpp"
#include "runtime/devices/context.hpp"

#include <candor/backends.hpp>
#include <sycl/context.hpp>

#include <algorithm>

using namespace candor;
using detail::private_access;
using runtime::impl;

namespace sycl {
namespace {

std::vector<device> of_type(std::vector<device> devices, info::device_type type) {
  if (type == info::device_type::automatic)
    devices.erase(devices.begin() + std::min<std::ptrdiff_t>(1, std::ssize(devices)), devices.end());
  else if (type != info::device_type::all)
    std::erase_if(devices, [&](const device& candidate) { return impl(candidate).type() != type; });
  return devices;
}

} // namespace

std::vector<platform> platform::get_platforms() {
  std::vector<platform> all;
  for (runtime::Backend& backend : runtime::backends())
    for (runtime::Platform* found : backend.findings().platforms)
      if (is_listed(*found->devices[0])) all.push_back(private_access::make<platform>(found));
  doctor::log_total();
  return all;
}

backend platform::get_backend() const noexcept { return impl_->backend; }
std::vector<device> platform::get_devices(info::device_type type) const {
  return of_type(runtime::handles(impl_->devices), type);
}
bool platform::has_extension(const std::string& name) const {
  return std::ranges::count(get_info<info::platform::extensions>(), name) != 0;
}
context platform::khr_get_default_context() const {
  return private_access::make<context>(runtime::default_context(*impl_));
}

bool platform::has(aspect wanted) const {
  return std::ranges::all_of(impl_->devices, [&](const runtime::Device* member) { return member->has(wanted); });
}

std::vector<device> device::get_devices(info::device_type type) {
  std::vector<device> all;
  for (const platform& each : platform::get_platforms()) std::ranges::copy(each.get_devices(), std::back_inserter(all));
  return of_type(std::move(all), type);
}

backend device::get_backend() const noexcept { return impl_->platform.backend; }
platform device::get_platform() const { return private_access::make<platform>(&impl_->platform); }
bool device::has(aspect wanted) const { return impl_->has(wanted); }
bool device::has_extension(const std::string& name) const {
  return std::ranges::count(get_info<info::device::extensions>(), name) != 0;
}

context::context(const property_list& properties, source_location where)
    : context(async_handler(), properties, where) {}
context::context(async_handler handler, const property_list& properties, source_location where)
    : context(device(where), std::move(handler), properties, where) {}
context::context(const device& member, const property_list& properties, source_location where)
    : context(member, {}, properties, where) {}
context::context(const device& member, async_handler handler, const property_list& properties, source_location where)
    : context(std::vector{member}, std::move(handler), properties, where) {}
context::context(const platform& members, const property_list& properties, source_location where)
    : context(members, {}, properties, where) {}
context::context(const platform& members, async_handler handler, const property_list& properties, source_location where)
    : context(members.get_devices(), std::move(handler), properties, where) {}
context::context(const std::vector<device>& members, const property_list& properties, source_location where)
    : context(members, {}, properties, where) {}

context::context(const std::vector<device>& members, async_handler handler, const property_list& properties,
                 source_location where) {
  std::vector<runtime::Device*> devices;
  for (const device& member : members)
    if (std::ranges::count(devices, &impl(member)) == 0) devices.push_back(&impl(member));
  impl_ = runtime::called_at(where, [&] { return runtime::Context::make(devices, std::move(handler), properties); });
}

backend context::get_backend() const noexcept { return impl_->devices[0]->platform.backend; }
platform context::get_platform() const { return runtime::handle(*impl_->devices[0]).get_platform(); }
std::vector<device> context::get_devices() const { return runtime::handles(impl_->devices); }
const property_list& context::properties() const noexcept { return impl_->properties; }

} // namespace sycl

CANDOR_ANSWER(platform, name, impl(object).info.name)
CANDOR_ANSWER(platform, vendor, impl(object).info.vendor)
CANDOR_ANSWER(platform, version, impl(object).info.version)
CANDOR_ANSWER(platform, profile, "FULL_PROFILE")
CANDOR_ANSWER(platform, extensions, runtime::items_of(impl(object).info.extensions, ' '))

namespace {

/// Returns the capabilities that all devices of a context have.
template <class Descriptor> auto common_to(const sycl::context& context) {
  const std::vector<sycl::device> devices = context.get_devices();
  auto common = Descriptor::query(devices[0]);
  for (const sycl::device& device : devices) {
    const auto own = Descriptor::query(device);
    std::erase_if(common, [&](auto capability) { return std::ranges::count(own, capability) == 0; });
  }
  return common;
}

} // namespace

CANDOR_ANSWER(context, platform, object.get_platform())
CANDOR_ANSWER(context, devices, object.get_devices())
CANDOR_ANSWER(context, atomic_memory_order_capabilities, common_to<device::atomic_memory_order_capabilities>(object))
CANDOR_ANSWER(context, atomic_fence_order_capabilities, common_to<device::atomic_fence_order_capabilities>(object))
CANDOR_ANSWER(context, atomic_memory_scope_capabilities, common_to<device::atomic_memory_scope_capabilities>(object))
CANDOR_ANSWER(context, atomic_fence_scope_capabilities, common_to<device::atomic_fence_scope_capabilities>(object))

std::vector<BackendStatus> candor::backend_status() {
  std::vector<BackendStatus> all;
  for (runtime::Backend& backend : runtime::backends()) {
    const runtime::Backend::Findings& found = backend.findings();
    all.push_back({backend.id, std::string(backend.name()), backend.may_have_hardware(),
                   runtime::handles(found.devices), found.problems});
  }
  doctor::log_total();
  return all;
}

std::string candor::device_id(const sycl::device& device) { return impl(device).id; }

std::string candor::why_no_kernels(const sycl::device& device) {
  const char* reason = impl(device).info.no_kernels;
  return reason ? reason : "";
}

std::string candor::aspect_name(sycl::aspect aspect) { return std::string(runtime::name_of(aspect)); }
