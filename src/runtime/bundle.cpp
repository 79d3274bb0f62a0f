#include "runtime/bundle.hpp"

#include "runtime/queue.hpp"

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

bool Bundle::has(const Device& device) const { return std::ranges::count(devices, &device) != 0; }

const BundledKernel* Bundle::find(const Kernel& kernel) const {
  const auto found = std::ranges::find(kernels, &kernel, &BundledKernel::kernel);
  return found == kernels.end() ? nullptr : &*found;
}

void check_bundle(const Command& command, const Bundle& bundle) {
  if (bundle.context != command.queue->context)
    raise(command.about(Report(Code::bad_bundle, "the kernel bundle is of another context than the queue")
                            .fix("get the bundle from the queue's get_context()")));
  if (!bundle.has(*command.device))
    raise(command.about(Report(Code::bad_bundle, "the kernel bundle is not for {}", command.device->id)
                            .fix("get the bundle for the queue's device")));
  if (!bundle.find(*command.launch.kernel))
    raise(command.about(Report(Code::bad_bundle, "the kernel bundle does not hold the kernel")
                            .errc(sycl::errc::kernel_not_supported)
                            .fix("add the kernel's id to get_kernel_bundle, or drop use_kernel_bundle")));
}

} // namespace candor::runtime
