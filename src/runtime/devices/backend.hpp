// Loads the backends. A backend is loaded when its devices are first asked for, and it remembers every failure.
#pragma once

#include "doctor/reports.hpp"
#include "runtime/devices/device.hpp"
#include "runtime/devices/device_filter.hpp"

#include <deque>

namespace candor::runtime {

class Backend {
public:
  struct Findings {
    std::vector<Platform*> platforms; ///< These platforms have at least one of `devices`.
    std::vector<Device*> devices;     ///< ONEAPI_DEVICE_SELECTOR admits these.
    std::vector<Device*> hidden;      ///< ONEAPI_DEVICE_SELECTOR hides these.
    std::vector<Diagnostic> problems; ///< This is never empty if the backend has no device.
  };

  /// `has_hardware` looks for a cheap sign that the backend has a device that is faster than the CPU.
  Backend(sycl::backend id, bool (*has_hardware)()) : id(id), has_hardware_(has_hardware) {}

  std::string_view name() const { return name_of(id); }

  /// Guesses whether the backend has devices, without loading anything.
  bool may_have_hardware() const { return has_hardware_(); }

  /// Loads the backend at the first call. It throws only if ONEAPI_DEVICE_SELECTOR is malformed, or if the program was
  /// built by another release.
  const Findings& findings();

  /// Describes the findings for the doctor and the log. `findings` must have been called.
  doctor::BackendReport report() const;

  const sycl::backend id;

private:
  /// Returns the number of platforms.
  uint32_t load(const DeviceFilter& filter);
  void open_adapter();
  void note_absence(const std::string& reason);
  void list_platform(uint32_t index);
  void apply(const DeviceFilter& filter);

  /// Returns whether a call has succeeded, and records its failure otherwise.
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

/// Returns all backends, in the order of `doctor::backend_names`.
std::deque<Backend>& backends();

Backend& backend_of(sycl::backend id);

/// Sets a check that runs before each backend is loaded, and that may throw to prevent it.
void guard_backend_loading(void (*check)());

/// Returns whether `get_devices` and selectors see an admitted device. A device that cannot run SYCL kernels would
/// break a program that uses all devices, so it is listed only if ONEAPI_DEVICE_SELECTOR names its backend.
bool is_listed(const Device& device);

/// Picks this MPI rank's device from several equal ones. Ranks share devices if there are too few.
Device* for_local_rank(std::span<Device* const> devices);

/// Asks the doctor why devices are missing in this process.
std::vector<Diagnostic> diagnose_absences();

} // namespace candor::runtime
