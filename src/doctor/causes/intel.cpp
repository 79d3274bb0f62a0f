// Finds out why the Level Zero loader has no driver for an Intel GPU.
#include "doctor/causes/causes.hpp"

#include <algorithm>
#include <sstream>

namespace candor::doctor {
namespace {

constexpr const char* driver_name = "libze_intel_gpu.so.1";
constexpr const char* legacy_name = "libze_intel_gpu_legacy1.so.1";

// The build number of Intel's driver is the last part of its file name.
constexpr uint64_t last_build_with_gen11 = 30872;
constexpr uint64_t first_build_for_linux_6_8 = 29138;

bool is_one_of(const Gpu& gpu, std::initializer_list<uint32_t> high_bytes) {
  return std::ranges::count(high_bytes, gpu.model >> 8) != 0;
}

/// Matches Sandy Bridge to Haswell, which Intel's compute runtime has never supported.
bool is_before_gen8(const Gpu& gpu) {
  return gpu.vendor == intel && is_one_of(gpu, {0x01, 0x04, 0x0a, 0x0c, 0x0d, 0x0f});
}

/// Matches Broadwell to Jasper Lake.
bool is_gen8_to_gen11(const Gpu& gpu) {
  return is_one_of(gpu, {0x16, 0x19, 0x22, 0x31, 0x3e, 0x45, 0x4e, 0x59, 0x5a, 0x87, 0x8a, 0x9b});
}

Verdict check_compiler(const MissingGpu& missing, const std::string& driver) {
  // The driver loads its compiler with dlopen, so `ldd` does not show that dependency.
  for (const std::string& name : missing.machine.host.matching(driver, "libigc.so.", '\0'))
    if (const LibraryReport compiler = missing.machine.library(name);
        name.starts_with("libigc.so.") && !compiler.loads())
      return Finding("intel-igc-mismatch", link::dependency,
                     "Intel's driver needs its compiler {}, which does not load", name)
          .seen("{}", compiler.error)
          .fix("{}", missing.system.find_package_of(name));
  return {};
}

Verdict check_memory_window(const MissingGpu& missing) {
  constexpr uint64_t small = uint64_t{256} << 20;
  const std::string resources = missing.machine.root.text(missing.gpu.folder() + "/resource");
  const std::vector<std::string_view> lines = split(resources, '\n');
  uint64_t start = 0;
  uint64_t end = 0;
  if (lines.size() > 2) std::istringstream(std::string(lines[2])) >> std::hex >> start >> end;
  const bool is_discrete = !contains(missing.gpu.address, ":00:");
  const bool said = missing.backend.mentions("Small BAR");
  if (!said && !(is_discrete && missing.gpu.driver == "xe" && end > start && end - start < small)) return {};
  return Finding("intel-small-bar", link::hardware, "the CPU can see only a small window of its memory")
      .seen("the window has {}", describe_bytes(end - start + 1))
      .likely_unless(said, missing.system.kernel_log("BAR"))
      .fix("turn on Resizable BAR and Above 4G Decoding in the firmware's settings");
}

Verdict check_release(const MissingGpu& missing, const std::string& driver) {
  const uint64_t build = number_in(driver.substr(driver.rfind('.') + 1));
  if (is_gen8_to_gen11(missing.gpu) && build > last_build_with_gen11 && !missing.machine.library(legacy_name).loads())
    return Finding("intel-legacy-gen", link::library,
                   "Intel's driver has left out Gen8 to Gen11 GPUs since release 24.35")
        .seen("it is {}, and there is no {}", driver, legacy_name)
        .fix("{}",
             missing.system.as_root(
                 "apt-get install libze-intel-gpu-legacy1-1 intel-opencl-icd-legacy1  # from Intel's repository"));
  const std::string& kernel = missing.system.kernel;
  const std::pair release{number_in(kernel), number_in(kernel.substr(kernel.find('.') + 1))};
  const EnvironmentChanges workaround{{"NEOReadDebugKeys", "1"}, {"OverrideGpuAddressSpace", "48"}};
  if (release < std::pair<uint64_t, uint64_t>{6, 8} || build >= first_build_for_linux_6_8 ||
      !missing.is_fixed_by(workaround))
    return {};
  return Finding("intel-kernel-6-8", link::driver_start,
                 "this release of Intel's driver misreads the address space on Linux 6.8 and later")
      .seen("it is {}, and lists the GPU with these variables", driver)
      .fix("export NEOReadDebugKeys=1 OverrideGpuAddressSpace=48")
      .fix("or update it to 24.13 or later");
}

Finding check_model(const MissingGpu& missing, const std::string& driver) {
  if (const std::vector<std::string> forced = missing.machine.root.matching("/proc/cmdline", "xe.force_probe=", ' ');
      missing.gpu.driver == "xe" && is_one_of(missing.gpu, {0x46, 0x56, 0x9a, 0xa7}))
    return Finding("intel-xe-vs-i915", link::kernel_driver,
                   "Intel's driver supports this generation only under i915, not under xe")
        .seen("xe drives it{}", forced.empty() ? "" : ", with " + forced[0])
        .likely("NEOReadDebugKeys=1 PrintDebugMessages=1 clinfo --list")
        .fix("take the force_probe options off the kernel's command line, and reboot");
  const auto old = std::ranges::find_if(missing.seen.hardware, is_before_gen8);
  if (old != missing.seen.hardware.end() && !missing.is_one_of_several())
    return Finding("intel-old-igpu-poisons", link::driver_start, "the old {} keeps Intel's driver from listing any GPU",
                   old->name())
        .likely("NEOReadDebugKeys=1 PrintDebugMessages=1 clinfo --list")
        .fix("update Intel's compute runtime, or turn the old GPU off in the firmware's settings");
  return Finding("intel-pciid-unknown", link::driver_start, "this release of Intel's driver does not know the GPU's id")
      .seen("the render node opens, and {} loads", driver)
      .likely("NEOReadDebugKeys=1 PrintDebugMessages=1 clinfo --list")
      .fix("install a newer release of Intel's compute runtime");
}

} // namespace

Verdict check_intel(const MissingGpu& missing) {
  if (is_before_gen8(missing.gpu))
    return Finding("intel-gpu-too-old", link::hardware, "Intel's compute runtime supports no GPU from before Broadwell")
        .harmless_if(true);
  LibraryReport driver = missing.machine.library(driver_name);
  if (const LibraryReport legacy = is_gen8_to_gen11(missing.gpu) ? missing.machine.library(legacy_name) : driver;
      legacy.loads())
    driver = legacy;
  if (!driver.loads()) {
    if (Verdict verdict = explain_load_error(missing, driver_name, driver.error)) return verdict;
    Finding finding = find_misplaced_library(missing, driver_name)
                          .value_or(Finding("ze-driver-missing", link::library,
                                            "the Level Zero loader is installed, and Intel's driver is not")
                                        .fix("{}", missing.system.install(Package::ze_driver)));
    return finding.seen("{}", driver.error);
  }
  Verdict verdict = check_compiler(missing, driver.file);
  if (!verdict) verdict = check_memory_window(missing);
  if (!verdict) verdict = check_release(missing, driver.file);
  return with_driver_errors(verdict.value_or(check_model(missing, driver.file)), missing.backend);
}

} // namespace candor::doctor
