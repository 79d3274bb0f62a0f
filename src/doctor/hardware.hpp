// The GPUs and accelerators on the PCI bus, and the SYCL devices that each of them is.
#pragma once

#include "doctor/system.hpp"

namespace candor::doctor {

inline constexpr const char* pci_folder = "/sys/bus/pci/devices";

enum Vendor : uint32_t { amd = 0x1002, nvidia = 0x10de, intel = 0x8086 };

struct Gpu {
  /// "NVIDIA GPU 0000:01:00.0 (10de:2330)"
  std::string name() const;

  std::string folder() const { return std::string(pci_folder) + "/" + address; }

  std::string address; ///< "/dev/dxg" under WSL, which shows no bus
  uint32_t vendor = 0;
  uint32_t model = 0;
  bool is_display = true;
  std::string driver;               ///< the kernel's
  std::string backend;              ///< its vendor's own; empty if Candor has none for it
  std::vector<std::string> devices; ///< the ids of those that can run kernels, and are not hidden
  std::vector<std::string> hidden;  ///< and of those that could, but for ONEAPI_DEVICE_SELECTOR
  bool is_listed = false;           ///< by its own backend, in any state
};

std::vector<Gpu> find_hardware(Machine& machine, const System& system, const std::vector<BackendReport>& backends);

/// "renderD128", or nothing if the kernel driver has made none for it.
std::string render_node_of(Machine& machine, const Gpu& gpu);

/// The kernel modules that can drive it, the usual one first.
std::vector<std::string> modules_for(const Gpu& gpu);

} // namespace candor::doctor
