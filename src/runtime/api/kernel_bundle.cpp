#include "runtime/api/handles.hpp"
#include "runtime/devices/backend.hpp"
#include "runtime/kernels/bundle.hpp"
#include "runtime/kernels/registry.hpp"
#include "runtime/kernels/requirements.hpp"

#include <sycl/interop.hpp>

#include <algorithm>
#include <unordered_set>

using namespace candor;
using detail::any_bundle;
using detail::private_access;
using runtime::Bundle;
using runtime::Device;
using runtime::impl;
using runtime::Kernel;
using runtime::raise;

namespace {

sycl::kernel_id id_of(Kernel& kernel) { return private_access::make<sycl::kernel_id>(&kernel); }

bool runs_on_any(const Kernel& kernel, const std::vector<Device*>& devices) {
  return std::ranges::any_of(devices,
                             [&](const Device* device) { return !runtime::unmet_requirement(kernel, *device); });
}

/// Compiles each of the user's programs, or links them into one, as far as `state` needs.
std::vector<runtime::NativeRef> built_to(const std::vector<runtime::NativeRef>& programs, sycl::bundle_state state) {
  if (programs.empty()) return {};
  Device& device = programs[0]->device;
  const auto build = device.adapter.interop->program_build;
  const bool executable = state == sycl::bundle_state::executable;
  if (!build && !executable)
    raise(device.about(Report(Code::not_supported, "this backend's programs exist only in the executable state")
                           .fix("ask for bundle_state::executable")));
  if (!build) return programs;

  std::vector<candor_native> handles;
  handles.reserve(programs.size());
  for (const runtime::NativeRef& program : programs) handles.push_back(program->handle);
  const size_t step = executable ? handles.size() : 1;
  std::vector<runtime::NativeRef> results;
  for (size_t first = 0; first < handles.size(); first += step) {
    candor_native built = 0;
    device.check(build(device.session(), &handles[first], step, static_cast<candor_program_state>(state), &built));
    results.push_back(runtime::Native::take(device, CANDOR_OBJECT_PROGRAM, built));
  }
  return results;
}

any_bundle wrap(std::shared_ptr<runtime::Context> context, const std::vector<Device*>& devices,
                const std::vector<Kernel*>& kernels, std::vector<runtime::NativeRef> programs = {}) {
  const auto bundle = std::make_shared<Bundle>(std::move(context), devices, kernels);
  bundle->programs = std::move(programs);
  return private_access::make<any_bundle>(bundle);
}

any_bundle merge(const std::vector<any_bundle>& bundles, const std::vector<sycl::device>* devices,
                 std::optional<sycl::bundle_state> state, source_location where) {
  if (bundles.empty() && !state) { // the standard names no context for it
    const std::shared_ptr<runtime::Context>& context = default_context(impl(sycl::device(where)).platform);
    return wrap(context, context->devices, {});
  }
  if (bundles.empty())
    raise(Report(Code::bad_bundle, "the list of kernel bundles is empty").fix("pass at least one bundle").at(where));
  if (std::ranges::any_of(bundles, [](const any_bundle& each) { return impl(each).source != nullptr; }))
    raise(Report(Code::bad_bundle, "kernel bundles of source cannot be joined").at(where).fix("build them first"));
  const Bundle& first = impl(bundles[0]);
  std::vector<Device*> targets = devices ? members_of(*first.context, *devices, where) : first.devices;
  for (const any_bundle& each : bundles) {
    if (impl(each).context != first.context)
      raise(Report(Code::bad_bundle, "the kernel bundles are of different contexts")
                .fix("get all of them from one context")
                .at(where));
    const size_t dropped = std::erase_if(targets, [&](const Device* device) { return !impl(each).has(*device); });
    if (targets.empty() || (devices && dropped != 0))
      raise(Report(Code::bad_bundle, "not every kernel bundle is for {}",
                   devices ? "each of the devices" : "a common device")
                .fix("get all of them for the same devices")
                .at(where));
  }
  std::vector<Kernel*> kernels;
  for (const any_bundle& each : bundles)
    for (const runtime::BundledKernel& held : impl(each).kernels)
      if (runs_on_any(*held.kernel, targets)) kernels.push_back(held.kernel);
  std::vector<runtime::NativeRef> programs;
  for (const any_bundle& each : bundles) std::ranges::copy(impl(each).programs, std::back_inserter(programs));
  if (state) programs = runtime::called_at(where, [&] { return built_to(programs, *state); });
  const auto merged = std::make_shared<Bundle>(first.context, targets, kernels);
  merged->programs = programs;
  for (const any_bundle& each : bundles) {
    merged->constants.add(impl(each).constants);
    merged->names.insert(impl(each).names.begin(), impl(each).names.end());
  }
  if (state == sycl::bundle_state::executable) runtime::called_at(where, [&] { merged->build(); });
  return private_access::make<any_bundle>(merged);
}

} // namespace

std::vector<Device*> runtime::members_of(const runtime::Context& context, const std::vector<sycl::device>& devices,
                                         source_location where) {
  if (devices.empty())
    raise(Report(Code::bad_bundle, "a kernel bundle needs at least one device")
              .fix("pass the context's get_devices()")
              .at(where));
  std::vector<Device*> members;
  members.reserve(devices.size());
  for (const sycl::device& device : devices) members.push_back(&context.member(impl(device), where));
  return members;
}

const char* sycl::kernel_id::get_name() const noexcept { return impl_->facts.name.c_str(); }

std::vector<sycl::kernel_id> sycl::get_kernel_ids() {
  std::vector<kernel_id> ids;
  std::unordered_set<Kernel*> seen;
  for (image::KernelRecord* record : runtime::all_kernel_records())
    if (Kernel& kernel = Kernel::of(*record); seen.insert(&kernel).second) ids.push_back(id_of(kernel));
  return ids;
}

bool sycl::is_compatible(const std::vector<kernel_id>& ids, const device& target) {
  return std::ranges::all_of(ids, [&](const kernel_id& id) { return runs_on_any(impl(id), {&impl(target)}); });
}

namespace candor::detail {

sycl::kernel_id find_kernel(const void* name_tag, const char* signature, source_location where) {
  for (image::KernelRecord* record : runtime::all_kernel_records())
    if (record->name_tag == name_tag) return runtime::called_at(where, [&] { return id_of(Kernel::of(*record)); });
  std::string_view name = signature; // "... [Name = K]"
  name.remove_prefix(name.find("Name = ") + std::size("Name = ") - 1);
  raise(Report(Code::bad_bundle, "the program has no kernel named `{}`", name.substr(0, name.size() - 1))
            .errc(sycl::errc::runtime)
            .at(where)
            .fix("launch a kernel under that name in a file that candor++ compiles"));
}

any_bundle make_bundle(const sycl::context& owner, const std::vector<sycl::device>& devices,
                       const std::vector<sycl::kernel_id>& ids, sycl::bundle_state state, source_location where) {
  const std::vector<Device*> members = members_of(impl(owner), devices, where);
  std::vector<Kernel*> kernels;
  for (const sycl::kernel_id& id : ids) {
    const Kernel& kernel = *kernels.emplace_back(&impl(id));
    if (kernel.origin == Kernel::Origin::built_in && state != sycl::bundle_state::executable)
      raise(Report(Code::bad_bundle, "the built-in kernel `{}` exists only in the executable state", kernel.facts.name)
                .fix("ask for bundle_state::executable")
                .at(where));
    if (runs_on_any(kernel, members)) continue;
    Report report(Code::bad_bundle, "the kernel `{}` can run on none of the bundle's devices", kernel.facts.name);
    for (const Device* device : members)
      if (const std::optional<Report> reason = runtime::unmet_requirement(kernel, *device))
        report.cause(reason->diagnostic());
    raise(report.at(where));
  }
  return wrap(private_access::impl(owner), members, kernels);
}

std::vector<sycl::kernel_id> kernels_for(const sycl::context& owner, const std::vector<sycl::device>& devices,
                                         source_location where) {
  const std::vector<Device*> members = members_of(impl(owner), devices, where);
  std::vector<sycl::kernel_id> ids = sycl::get_kernel_ids();
  std::erase_if(ids, [&](const sycl::kernel_id& id) { return !runs_on_any(impl(id), members); });
  return ids;
}

bool can_bundle(const sycl::context& owner, const std::vector<sycl::device>& devices,
                const std::vector<sycl::kernel_id>& ids, sycl::bundle_state state, source_location where) {
  const std::vector<Device*> members = members_of(impl(owner), devices, where);
  return std::ranges::all_of(ids, [&](const sycl::kernel_id& id) {
    return runs_on_any(impl(id), members) &&
           (impl(id).origin != Kernel::Origin::built_in || state == sycl::bundle_state::executable);
  });
}

any_bundle bundle_of_programs(sycl::backend backend, const sycl::context& owner,
                              const std::vector<sycl::device>& devices, const native_input& programs,
                              sycl::bundle_state state, source_location where) {
  return runtime::called_at(where, [&] {
    const std::vector<Device*> members = members_of(impl(owner), devices, where);
    runtime::interop_of(*members[0], backend);
    std::vector<runtime::NativeRef> held;
    held.reserve(programs.handles.size());
    for (const native handle : programs.handles)
      held.push_back(runtime::hold(*members[0], CANDOR_OBJECT_PROGRAM, handle, programs.handed_over));
    return wrap(private_access::impl(owner), members, {}, built_to(held, state));
  });
}

any_bundle merge_bundles(const std::vector<any_bundle>& bundles, const std::vector<sycl::device>* devices,
                         sycl::bundle_state state, source_location where) {
  return merge(bundles, devices, state, where);
}

any_bundle join_bundles(const std::vector<any_bundle>& bundles, const std::vector<sycl::device>* devices,
                        source_location where) {
  any_bundle joined = merge(bundles, devices, std::nullopt, where);
  for (const any_bundle& each : bundles)
    if (!devices && impl(each).devices.size() != impl(joined).devices.size())
      raise(Report(Code::bad_bundle, "kernel bundles that are joined must be for the same devices")
                .fix("get all of them for the same devices")
                .at(where));
  return joined;
}

bool any_bundle::empty() const noexcept {
  return impl_->kernels.empty() && impl_->programs.empty() && !impl_->native_kernel && !impl_->source;
}
sycl::backend any_bundle::get_backend() const noexcept { return get_context().get_backend(); }
sycl::context any_bundle::get_context() const noexcept { return private_access::make<sycl::context>(impl_->context); }
std::vector<sycl::device> any_bundle::get_devices() const { return runtime::handles(impl_->devices); }
bool any_bundle::has_kernel(const sycl::kernel_id& id) const noexcept { return impl_->find(impl(id)) != nullptr; }

bool any_bundle::has_kernel(const sycl::kernel_id& id, const sycl::device& target) const {
  return has_kernel(id) && impl_->has(impl(target)) && sycl::is_compatible({id}, target);
}

std::vector<sycl::kernel_id> any_bundle::get_kernel_ids() const {
  std::vector<sycl::kernel_id> ids;
  ids.reserve(impl_->kernels.size());
  for (const runtime::BundledKernel& held : impl_->kernels) ids.push_back(id_of(*held.kernel));
  return ids;
}

bool any_bundle::reads_constant(const void* id) const noexcept {
  const std::optional<uint64_t> key = id ? runtime::specialization_key(id) : std::nullopt;
  return std::ranges::any_of(impl_->kernels, [&](const runtime::BundledKernel& held) {
    return std::ranges::any_of(held.kernel->facts.constants, [&](uint64_t read) { return !id || read == key; });
  });
}

const void* any_bundle::find_constant(const void* id) const { return impl_->constants.find(id); }
void any_bundle::set_constant(const void* id, const void* value, size_t bytes) {
  impl_->constants.set(id, value, bytes);
}

sycl::kernel any_bundle::find(const sycl::kernel_id& id, source_location where) const {
  const runtime::BundledKernel* held = impl_->find(impl(id));
  if (!held)
    raise(Report(Code::bad_bundle, "the kernel bundle does not hold `{}`", id.get_name())
              .at(where)
              .fix("ask has_kernel first"));
  return private_access::make<sycl::kernel>(std::shared_ptr<const runtime::BundledKernel>(impl_, held));
}

} // namespace candor::detail
