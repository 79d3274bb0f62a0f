// The loader. A backend is loaded when someone first asks for its devices, and remembers all that went wrong.
#pragma once

#include "doctor/reports.hpp"
#include "runtime/device.hpp"
#include "runtime/device_filter.hpp"

#include <deque>

namespace candor::runtime {

class Backend {
public:
  struct Findings {
    std::vector<Platform*> platforms; ///< those that have one of `devices`
    std::vector<Device*> devices;     ///< those that ONEAPI_DEVICE_SELECTOR admits
    std::vector<Device*> hidden;      ///< by ONEAPI_DEVICE_SELECTOR
    std::vector<Diagnostic> problems; ///< never empty if there is no device at all
  };

  /// `has_hardware` looks for a cheap sign that it has a device that beats the CPU.
  Backend(sycl::backend id, bool (*has_hardware)()) : id(id), has_hardware_(has_hardware) {}

  std::string_view name() const { return backend_names[static_cast<size_t>(id)]; }

  /// Whether it may have devices, judged without loading anything.
  bool is_promising() const { return has_hardware_(); }

  /// Throws only if ONEAPI_DEVICE_SELECTOR is malformed.
  const Findings& findings();

  /// What it has found, for the doctor and the log. `findings` must have been called.
  doctor::BackendReport report() const;

  const candor_adapter& adapter() const { return *adapter_; }

  const sycl::backend id;

private:
  /// Returns the number of platforms.
  uint32_t load(const DeviceFilter& filter);
  void open_adapter();
  void note_absence(const std::string& reason);
  void list_platform(uint32_t index);
  void apply(const DeviceFilter& filter);

  /// Notes a failure, and says whether there was none.
  bool succeeded(candor_status status);

  bool (*has_hardware_)();
  std::once_flag loaded_;
  const candor_adapter* adapter_ = nullptr;
  std::deque<Platform> platforms_;
  std::deque<Device> devices_;
  unsigned next_index_ = 0;
  uint32_t platform_count_ = 0;
  Findings findings_;
};

/// In the order of `doctor::backend_names`.
std::deque<Backend>& backends();

Backend& backend_of(sycl::backend id);

/// Whether `get_devices` and selectors see an admitted device. One that cannot run SYCL kernels would break a program
/// that uses all devices, so it is listed only if ONEAPI_DEVICE_SELECTOR names its backend.
bool is_listed(const Device& device);

/// Deals out some equal devices to the ranks on this machine. Ranks share them if there are too few.
Device* for_local_rank(std::span<Device* const> devices);

/// Why devices are missing in this process, as far as the doctor can tell.
std::vector<Diagnostic> diagnose_absences();

} // namespace candor::runtime
