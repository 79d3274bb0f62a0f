// What `sycl-ls` and `candor doctor` show, for programs.
#pragma once

#include <candor/diagnostic.hpp>
#include <sycl/device.hpp>

namespace candor {

struct BackendStatus {
  sycl::backend backend;
  std::string name;
  bool hardware_seen;                ///< the machine has a device node that it could serve, or it is the cpu backend
  std::vector<sycl::device> devices; ///< also those that `get_devices` leaves out since they run no SYCL kernels
  std::vector<Diagnostic> problems;  ///< why it has no device, or fewer than its driver lists
};

/// Loads every backend that ONEAPI_DEVICE_SELECTOR admits.
std::vector<BackendStatus> backend_status();

struct DoctorReport {
  bool healthy;
  std::string text;
  std::string json;
};

/// The report of `candor doctor`, with the libraries, settings and devices of this process. Each device's trial kernel
/// runs in a child.
DoctorReport examine_machine();

/// The name of a device in ONEAPI_DEVICE_SELECTOR and in diagnostics: "cuda:0".
std::string device_id(const sycl::device& device);

/// Empty for a device that runs SYCL kernels. The standard's selectors pass the others by.
std::string why_no_kernels(const sycl::device& device);

std::string aspect_name(sycl::aspect aspect);

} // namespace candor
