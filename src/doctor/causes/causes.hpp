// The rules that find a cause in the evidence. Each rule returns nothing unless its own cause is present.
#pragma once

#include "doctor/examination.hpp"

namespace candor::doctor {

struct RuleContext {
  Machine& machine;
  const System& system;
  const Examination& seen;
  const EnvironmentChanges& changes; ///< the environment that the backends were probed with
  Depth depth;

  const BackendReport& report_of(std::string_view backend) const;
  bool has_gpu_of(Vendor vendor) const;

  /// Probes the backend again with further changes to the environment, and returns its number of devices.
  size_t devices_with(std::string_view backend, const EnvironmentChanges& more) const;
};

/// A GPU that its own backend does not list.
struct MissingGpu : RuleContext {
  const Gpu& gpu;
  const BackendReport& backend;

  /// Whether the backend lists more devices with this change to the environment.
  bool is_fixed_by(const EnvironmentChanges& change) const {
    return devices_with(backend.name, change) > backend.devices.size();
  }

  /// Whether the backend lists other devices, in which case hiding this one may be intended.
  bool is_one_of_several() const { return !backend.devices.empty(); }
};

// These rules explain one missing GPU. They are tried in this order, and the first finding wins.
Verdict check_kernel_driver(const MissingGpu& missing);                                // kernel_driver.cpp
Verdict check_device_nodes(const MissingGpu& missing);                                 // device_nodes.cpp
Verdict check_crash_or_hang(const RuleContext& context, const BackendReport& backend); // process.cpp
Verdict check_library(const MissingGpu& missing);                                      // libraries.cpp
Verdict check_process(const MissingGpu& missing);                                      // process.cpp
Verdict check_masks(const MissingGpu& missing);                                        // masks.cpp
Verdict check_nvidia(const MissingGpu& missing);                                       // nvidia.cpp
Verdict check_amd(const MissingGpu& missing);                                          // amd.cpp
Verdict check_intel(const MissingGpu& missing);                                        // intel.cpp

/// Explains why the dynamic loader could not load `wanted`. Returns nothing if it simply did not find that file.
Verdict explain_load_error(const RuleContext& context, const std::string& wanted, const std::string& error);

/// Searches for a library that the dynamic loader does not find, under other names and in other folders.
Verdict find_misplaced_library(const RuleContext& context, const std::string& wanted);

/// Returns the version of the loaded kernel module, such as "580.178.04", or an empty string.
std::string nvidia_module_version(Machine& machine);

/// Checks whether the installed NVIDIA driver is of the wrong kind for this GPU's generation.
Verdict check_nvidia_generation(const MissingGpu& missing);

// These rules are about the machine as a whole, not about one missing GPU.
using Findings = std::vector<Finding>;
Findings check_compiler(const RuleContext& context);              // compiler.cpp
Findings check_adapters(const RuleContext& context);              // libraries.cpp
Findings check_selector(const RuleContext& context);              // masks.cpp
Findings check_amd_override(const RuleContext& context);          // amd.cpp
Findings check_icds(const RuleContext& context);                  // opencl.cpp
Findings check_icds_without_platform(const RuleContext& context); // opencl.cpp
Findings check_opencl_platforms(const RuleContext& context);      // opencl.cpp
Findings check_unregistered_icds(const RuleContext& context);     // opencl.cpp
Findings check_wsl(const RuleContext& context);                   // wsl.cpp
Findings check_dpcpp(const RuleContext& context);                 // dpcpp.cpp

/// Explains a device that is listed but cannot run kernels.
Finding explain_no_kernels(const RuleContext& context, const DeviceReport& device);

/// Explains a device on which the doctor's test kernel failed.
Finding explain_failed_kernel(const DeviceReport& device, const Outcome& outcome);

/// Explains a device that runs kernels but has no `malloc_shared`.
Finding explain_no_shared_usm();

/// Adds what the driver returned and printed to the evidence.
Finding& with_driver_errors(Finding& finding, const BackendReport& backend);
inline Finding with_driver_errors(Finding&& finding, const BackendReport& backend) {
  return with_driver_errors(finding, backend);
}

/// Returns a shell command that puts `item` at the front of a list such as LD_LIBRARY_PATH. `prepended` makes the same
/// change for a probe.
std::string prepend_command(const std::string& variable, const std::string& item);
EnvironmentChanges prepended(Machine& machine, const std::string& variable, const std::string& item);

} // namespace candor::doctor
