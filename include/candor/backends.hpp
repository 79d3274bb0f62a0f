// What `sycl-ls` shows, for programs.
#pragma once

#include <candor/diagnostic.hpp>
#include <sycl/device.hpp>

namespace candor {

struct BackendStatus {
  sycl::backend backend;
  std::string name;
  bool hardware_seen; ///< the machine has a device node of this backend's, or the backend needs none
  std::vector<sycl::device> devices;
  std::vector<Diagnostic> problems; ///< why it has no device, or fewer than its driver lists
};

/// Loads every backend that ONEAPI_DEVICE_SELECTOR admits.
std::vector<BackendStatus> backend_status();

/// The name of a device in ONEAPI_DEVICE_SELECTOR and in diagnostics: "cuda:0".
std::string device_id(const sycl::device& device);

std::string aspect_name(sycl::aspect aspect);

} // namespace candor
