// Finds the GPUs and accelerators on the PCI bus, and the SYCL devices that belong to each.
#pragma once

#include "doctor/system.hpp"

namespace candor::doctor {

inline constexpr const char* pci_folder = "/sys/bus/pci/devices";

enum Vendor : uint32_t { amd = 0x1002, nvidia = 0x10de, intel = 0x8086 };

struct Gpu {
  /// Returns a name such as "NVIDIA GPU 0000:01:00.0 (10de:2330)".
  std::string name() const;

  std::string folder() const { return std::string(pci_folder) + "/" + address; }

  std::string address; ///< the PCI address, or "/dev/dxg" under WSL, which shows no bus
  uint32_t vendor = 0;
  uint32_t model = 0;
  bool is_display = true;
  std::string driver;               ///< the kernel module that is bound to it
  std::string backend;              ///< the backend for its vendor, or empty if Candor has none
  std::vector<std::string> devices; ///< the ids of its visible devices that can run kernels
  std::vector<std::string> hidden;  ///< the ids of such devices that ONEAPI_DEVICE_SELECTOR hides
  bool is_listed = false;           ///< whether `backend` lists it, even as hidden or unusable
};

std::vector<Gpu> find_hardware(Machine& machine, const System& system, const std::vector<BackendReport>& backends);

/// Returns a name such as "renderD128", or an empty string if the kernel driver has made no render node.
std::string render_node_of(Machine& machine, const Gpu& gpu);

/// Returns the kernel modules that can drive the GPU, with the usual one first.
std::vector<std::string> modules_for(const Gpu& gpu);

} // namespace candor::doctor
