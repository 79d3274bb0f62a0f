#include "runtime/devices/architecture.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>

namespace candor::runtime {
namespace {

using detail::arch_category;
using detail::architecture;

/// A version of 0 is not known.
architecture gpu_of(arch_category category, uint32_t version) {
  return architecture{detail::architecture_value(category, version != 0 ? version : detail::unknown_version)};
}

/// Reads a name such as "gfx90a" as a hexadecimal number.
uint32_t amd_version(std::string_view processor) {
  uint32_t version = 0;
  if (processor.starts_with("gfx"))
    std::from_chars(processor.data() + 3, processor.data() + processor.size(), version, 16);
  return version;
}

/// An IP version has its major number from bit 22 on, its minor number from bit 14 on, and a revision below that.
uint32_t intel_version(uint32_t ip_version) { return ip_version >> 14; }

} // namespace

architecture architecture_of(const candor_device_info& info) {
  constexpr uint32_t intel = 0x8086;
  if (info.type == CANDOR_DEVICE_CPU) return architecture::x86_64;
  if (info.target_family == CANDOR_TARGET_PTX) return gpu_of(arch_category::nvidia_gpu, 2 * info.hardware.version);
  if (info.target_family == CANDOR_TARGET_AMDGCN)
    return gpu_of(arch_category::amd_gpu, amd_version(info.target_processor));
  if (info.type == CANDOR_DEVICE_GPU && info.vendor_id == intel)
    return gpu_of(arch_category::intel_gpu, intel_version(info.hardware.version));
  return architecture::unknown;
}

architecture listed_architecture_of(const candor_device_info& info) {
#define CANDOR_INTEL_GPU(name, ...) architecture::intel_gpu_##name,
#define CANDOR_NVIDIA_GPU(capability) architecture::nvidia_gpu_sm_##capability,
#define CANDOR_AMD_GPU(number) architecture::amd_gpu_gfx##number,
  static constexpr architecture listed[] = {
      architecture::x86_64,
#include <sycl/ext/oneapi/experimental/architectures.def>
  };
  const architecture own = architecture_of(info);
  return std::ranges::count(listed, own) != 0 ? own : architecture::unknown;
}

} // namespace candor::runtime
