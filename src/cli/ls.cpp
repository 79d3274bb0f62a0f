#include "cli/ls.hpp"

#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"

#include <candor/backends.hpp>
#include <sycl/platform.hpp>

#include <iostream>

namespace candor::cli {
namespace {

namespace info = sycl::info::device;

void print_details(const sycl::device& device) {
  const auto row = [](std::string_view name, const auto& value) { std::cout << format("  {:<17}{}\n", name, value); };
  std::vector<std::string> aspects;
  for (const sycl::aspect aspect : device.get_info<info::aspects>()) aspects.push_back(aspect_name(aspect));
  row("vendor", device.get_info<info::vendor>());
  row("compute units", device.get_info<info::max_compute_units>());
  row("global memory", describe_bytes(device.get_info<info::global_mem_size>()));
  row("local memory", describe_bytes(device.get_info<info::local_mem_size>()));
  row("work-group size", format("up to {}", device.get_info<info::max_work_group_size>()));
  row("sub-group sizes", join(device.get_info<info::sub_group_sizes>()));
  row("aspects", join(aspects, " "));
}

} // namespace

void list_devices(const ListOptions& options) {
  if (options.ignore_selector) unsetenv(settings::device_selector.name);
  const std::vector<BackendStatus> backends = backend_status();
  const std::string selector = settings::device_selector.value();
  if (!selector.empty())
    std::cerr << format("Only the devices that {}={} admits are listed. To see all, pass --ignore-device-selectors.\n",
                        settings::device_selector.name, selector);

  for (const BackendStatus& backend : backends)
    for (const sycl::device& device : backend.devices) {
      std::cout << format("[{}:{}][{}] {}, {} {} [{}]\n", backend.name,
                          device.is_gpu()   ? "gpu"
                          : device.is_cpu() ? "cpu"
                                            : "fpga",
                          device_id(device), device.get_platform().get_info<sycl::info::platform::name>(),
                          device.get_info<info::name>(), device.get_info<info::version>(),
                          device.get_info<info::driver_version>());
      if (options.verbose) print_details(device);
      if (const std::string reason = why_no_kernels(device); !reason.empty())
        (options.verbose ? std::cout : std::cerr)
            << format("{} cannot run SYCL kernels: {}\n", device_id(device), reason);
    }
  for (const BackendStatus& backend : backends)
    if (options.verbose || (backend.hardware_seen && backend.backend != sycl::backend::opencl && selector.empty()))
      for (const Diagnostic& problem : backend.problems)
        (options.verbose ? std::cout : std::cerr) << problem.text() << '\n';
}

} // namespace candor::cli
