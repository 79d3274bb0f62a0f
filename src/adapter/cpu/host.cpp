#include "adapter/cpu/host.hpp"

#include "adapter/support.hpp"

#include <algorithm>
#include <array>
#include <cpuid.h>
#include <filesystem>
#include <sched.h>
#include <string>
#include <sys/sysinfo.h>
#include <unistd.h>

namespace candor::adapter::cpu {
namespace {

using Registers = std::array<unsigned, 4>;

Registers cpuid(unsigned leaf) {
  Registers r{};
  __get_cpuid(leaf, &r[0], &r[1], &r[2], &r[3]);
  return r;
}

const char* brand() {
  static const std::array<Registers, 4> words{cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004)};
  std::string name(reinterpret_cast<const char*>(words.data()));
  name.erase(name.find_last_not_of(' ') + 1);
  name.erase(0, name.find_first_not_of(' '));
  static const auto* const kept = new std::string(name.empty() ? "x86-64 processor" : name);
  return kept->c_str();
}

/// Returns the x86-64 level that this process may use. Under an emulator, that is lower than what candor-lower would
/// detect.
const char* instruction_level() {
  const bool v2 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
  const bool v3 =
      v2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool v4 = v3 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                  __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512cd");
  return v4 ? "x86-64-v4" : v3 ? "x86-64-v3" : v2 ? "x86-64-v2" : "x86-64";
}

} // namespace

const std::vector<uint32_t>& usable_cores() {
  static const auto* const numbers = [] {
    auto* found = new std::vector<uint32_t>;
    cpu_set_t cores;
    // This fails if there are more cores than a set holds.
    const bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
    for (uint32_t core = 0; core < CPU_SETSIZE; ++core)
      if (!known || CPU_ISSET(core, &cores)) found->push_back(core);
    return found;
  }();
  return *numbers;
}

uint32_t node_of(uint32_t core) {
  std::error_code no_sysfs;
  for (const auto& entry :
       std::filesystem::directory_iterator("/sys/devices/system/cpu/cpu" + std::to_string(core), no_sysfs))
    if (const std::string name = entry.path().filename(); name.starts_with("node")) return std::stoul(name.substr(4));
  return 0;
}

candor_device_info describe_host() {
  constexpr uint32_t max_group_size = 8192;
  const bool amd = __builtin_cpu_is("amd");
  const bool intel = __builtin_cpu_is("intel");
  const char* level = instruction_level();
  const uint64_t memory = static_cast<uint64_t>(get_phys_pages()) * getpagesize();
  return {.name = brand(),
          .vendor = amd     ? "Advanced Micro Devices, Inc."
                    : intel ? "Intel(R) Corporation"
                            : "unknown",
          .version = level,
          .driver_version = CANDOR_VERSION,
          .target_family = CANDOR_TARGET_CPU,
          .target_processor = level,
          .target_features = "",
          .type = CANDOR_DEVICE_CPU,
          .features = CANDOR_FEATURE_FP16 | CANDOR_FEATURE_FP64 | CANDOR_FEATURE_ATOMIC64 | CANDOR_FEATURE_PROFILING |
                      CANDOR_FEATURE_USM_DEVICE | CANDOR_FEATURE_USM_HOST | CANDOR_FEATURE_USM_SHARED |
                      CANDOR_FEATURE_USM_ATOMIC_HOST | CANDOR_FEATURE_USM_ATOMIC_SHARED | CANDOR_FEATURE_USM_SYSTEM |
                      CANDOR_FEATURE_HOST_MEMORY | CANDOR_FEATURE_FREE_MEMORY,
          .capabilities = full_capabilities,
          .vendor_id = amd     ? 0x1022U
                       : intel ? 0x8086U
                               : 0,
          .compute_units = static_cast<uint32_t>(usable_cores().size()),
          .clock_mhz = cpuid(0x16)[0] & 0xffff,
          .vector_bytes = __builtin_cpu_supports("avx512f") ? 64U
                          : __builtin_cpu_supports("avx2")  ? 32U
                                                            : 16U,
          .concurrent_streams = 1,
          .sub_group_sizes = {8, 16, 32},
          .max_group_size = max_group_size,
          .max_local = {max_group_size, max_group_size, max_group_size},
          .max_groups = {INT64_MAX, INT64_MAX, INT64_MAX},
          .max_argument_bytes = 1 << 20,
          .local_memory_bytes = 256 << 10,
          .global_memory_bytes = memory,
          .max_allocation_bytes = memory,
          .cache_bytes =
              static_cast<uint64_t>(std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L})),
          .cache_line_bytes = 64,
          .hardware = {.device_id = cpuid(1)[0]}};
}

} // namespace candor::adapter::cpu
