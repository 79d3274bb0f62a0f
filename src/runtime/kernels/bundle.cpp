#include "runtime/kernels/bundle.hpp"

#include "runtime/kernels/background.hpp"
#include "runtime/kernels/requirements.hpp"

#include <algorithm>
#include <unordered_set>

namespace candor::runtime {

Bundle::Bundle(std::shared_ptr<Context> context, const std::vector<Device*>& all_devices,
               const std::vector<Kernel*>& all_kernels)
    : context(std::move(context)) {
  std::unordered_set<const void*> seen;
  for (Device* device : all_devices)
    if (seen.insert(device).second) devices.push_back(device);
  for (Kernel* kernel : all_kernels)
    if (seen.insert(kernel).second) kernels.push_back({kernel, this});
}

bool Bundle::has(const Device& device) const {
  return std::ranges::any_of(devices, [&](const Device* own) { return device.is_within(*own); });
}

const BundledKernel* Bundle::find(const Kernel& kernel) const {
  const auto found = std::ranges::find(kernels, &kernel, &BundledKernel::kernel);
  return found == kernels.end() ? nullptr : &*found;
}

void Bundle::build() const {
  std::vector<std::pair<Kernel*, Device*>> jobs;
  for (const BundledKernel& held : kernels)
    for (Device* device : devices)
      if (held.kernel->origin == Kernel::Origin::single_source && !unmet_requirement(*held.kernel, *device))
        jobs.emplace_back(held.kernel, device);
  const std::vector<Specialization> values = constants.for_lowering();
  run_in_parallel(jobs.size(), [&](size_t number) {
    const auto [kernel, device] = jobs[number];
    with_context([&](Report& report) { device->about(report).kernel(kernel->facts.name); },
                 [&] { kernel->build(*device, values); });
  });
}

const Binary& BundledKernel::binary_on(Device& device) const {
  for (const Binary& binary : binaries)
    if (&binary.device == &device) return binary;
  if (native)
    raise(Report(Code::bad_bundle, "the native kernel was not built for {}", device.id)
              .fix("build its program for that device too"));
  if (const std::optional<Report> reason = unmet_requirement(*kernel, device)) raise(*reason);
  if (kernel->origin == Kernel::Origin::built_in) return kernel->built_in_binary(device);

  const Variant variant{.local = fixed_local(kernel->facts), .constants = bundle->constants.for_lowering()};
  return kernel->binary(kernel->record(), device, variant);
}

std::shared_ptr<const BundledKernel> adopt_kernel(std::shared_ptr<Context> context, const NativeRef& kernel,
                                                  const Bundle* parent) {
  std::vector<Binary> binaries;
  std::vector<Device*> devices;
  std::vector<Report> refusals;
  for (Device* device : context->devices) {
    Binary binary{*device, {}, {}, reinterpret_cast<candor_kernel>(kernel->handle)};
    if (const candor_status status =
            device->adapter.interop->kernel_adopt(device->session(), binary.native, &binary.info)) {
      refusals.push_back(device->report(*status));
      continue;
    }
    binary.lowered.sub_group_size = device->target().sub_group_size;
    binaries.push_back(binary);
    devices.push_back(device);
  }
  if (binaries.empty()) raise(refusals[0]);

  const candor_kernel_info info = binaries[0].info;
  const auto bundle = std::make_shared<Bundle>(std::move(context), devices, std::vector<Kernel*>());
  if (parent) bundle->programs = parent->programs;
  // Intel's OpenCL forgets the handle of a program that the user has released, even while its kernel lives.
  const auto retain = devices[0]->adapter.interop->retain;
  if (!parent && info.program && !(retain && retain(CANDOR_OBJECT_PROGRAM, info.program)))
    bundle->programs.push_back(Native::take(*devices[0], CANDOR_OBJECT_PROGRAM, info.program));
  Kernel& named = Kernel::named(Kernel::Origin::native, info.name ? info.name : "a native kernel");
  return {bundle, &bundle->native_kernel.emplace(&named, bundle.get(), kernel, std::move(binaries))};
}

} // namespace candor::runtime
