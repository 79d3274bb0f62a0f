// The rules that draw a cause from evidence. Each says nothing unless its own cause is there.
#pragma once

#include "doctor/examination.hpp"

namespace candor::doctor {

struct Scene {
  Machine& machine;
  const System& system;
  const Examination& seen;
  const Changes& changes; ///< that the backends were probed with
  Depth depth;

  const BackendReport& report_of(std::string_view backend) const;
  bool has_gpu_of(Vendor vendor) const;

  /// The number of devices that a backend has with one more change.
  size_t devices_with(std::string_view backend, const Changes& more) const;
};

/// A GPU that its own backend does not list.
struct Case : Scene {
  const Gpu& gpu;
  const BackendReport& backend;

  /// Whether a change brings more devices.
  bool is_cured_by(const Changes& change) const { return devices_with(backend.name, change) > backend.devices.size(); }

  /// Whether the backend has others, so that leaving this one out may well be meant.
  bool is_one_of_several() const { return !backend.devices.empty(); }
};

// The links, in the order in which they are tried.
Verdict check_kernel_driver(const Case& it);                              // kernel_driver.cpp
Verdict check_device_nodes(const Case& it);                               // device_nodes.cpp
Verdict check_survival(const Scene& scene, const BackendReport& backend); // process.cpp
Verdict check_library(const Case& it);                                    // libraries.cpp
Verdict check_process(const Case& it);                                    // process.cpp
Verdict check_masks(const Case& it);                                      // masks.cpp
Verdict check_nvidia(const Case& it);                                     // nvidia.cpp
Verdict check_amd(const Case& it);                                        // amd.cpp
Verdict check_intel(const Case& it);                                      // intel.cpp

/// libraries.cpp. Why the dynamic loader could not load `wanted`, unless it simply did not find that.
Verdict explain_load_error(const Scene& scene, const std::string& wanted, const std::string& error);

/// libraries.cpp. For a library that the dynamic loader does not find: whether it is there under another name or in
/// another folder.
Verdict look_elsewhere(const Scene& scene, const std::string& wanted);

/// nvidia.cpp. "580.178.04": of the kernel module that is loaded, or nothing.
std::string nvidia_module_version(Machine& machine);

/// nvidia.cpp. Whether the driver that is installed is the wrong kind for this GPU.
Verdict check_nvidia_generation(const Case& it);

// What does not hang on one missing GPU.
using Findings = std::vector<Finding>;
Findings check_adapters(const Scene& scene);          // libraries.cpp
Findings check_selector(const Scene& scene);          // masks.cpp
Findings check_amd_override(const Scene& scene);      // amd.cpp
Findings check_icds(const Scene& scene);              // opencl.cpp
Findings check_opencl_platforms(const Scene& scene);  // opencl.cpp
Findings check_unregistered_icds(const Scene& scene); // opencl.cpp
Findings check_wsl(const Scene& scene);               // wsl.cpp
Findings check_dpcpp(const Scene& scene);             // dpcpp.cpp

/// devices.cpp. For a device that is listed and cannot run kernels.
Finding explain_no_kernels(const Scene& scene, const DeviceReport& device);

/// devices.cpp. For one on which the doctor's kernel failed.
Finding explain_failed_kernel(const DeviceReport& device, const Outcome& outcome);

/// devices.cpp. For one that runs kernels, and has no `malloc_shared`.
Finding explain_no_shared_usm();

/// Adds what the driver returned and printed to the evidence.
Finding& with_driver_errors(Finding& finding, const BackendReport& backend);
inline Finding with_driver_errors(Finding&& finding, const BackendReport& backend) {
  return with_driver_errors(finding, backend);
}

/// A command that puts `item` in front of a list such as LD_LIBRARY_PATH, and the change that does the same.
std::string prepend_command(const std::string& variable, const std::string& item);
Changes prepended(Machine& machine, const std::string& variable, const std::string& item);

} // namespace candor::doctor
