// These functions give programs the information that `sycl-ls` and `candor doctor` print.
#pragma once

#include <candor/diagnostic.hpp>
#include <sycl/device.hpp>

namespace candor {

struct BackendStatus {
  sycl::backend backend;
  std::string name;
  bool hardware_seen; ///< True for the CPU backend, and for any other if the machine has a device node of its kind.
  /// This includes the devices that `get_devices` leaves out because they cannot run SYCL kernels.
  std::vector<sycl::device> devices;
  std::vector<Diagnostic> problems; ///< These explain why the backend has no device, or fewer than its driver lists.
};

/// Loads every backend that ONEAPI_DEVICE_SELECTOR allows, and returns the status of each.
std::vector<BackendStatus> backend_status();

struct DoctorReport {
  bool healthy;
  std::string text;
  std::string json;
};

/// Returns the report of `candor doctor` for the libraries, settings and devices of this process. A trial kernel runs
/// on each device, in a child process.
DoctorReport examine_machine();

/// Returns the name that a device has in ONEAPI_DEVICE_SELECTOR and in diagnostics, such as "cuda:0".
std::string device_id(const sycl::device& device);

/// Returns the reason why a device cannot run SYCL kernels, or an empty string if it can. The standard's selectors skip
/// a device that cannot.
std::string why_no_kernels(const sycl::device& device);

std::string aspect_name(sycl::aspect aspect);

} // namespace candor
