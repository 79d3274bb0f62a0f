// The loader. A backend is loaded when someone first asks for its devices, and remembers all that went wrong.
#pragma once

#include "runtime/device.hpp"
#include "runtime/device_filter.hpp"

#include <deque>

namespace candor::runtime {

class Backend {
public:
  struct Findings {
    std::vector<Platform*> platforms; ///< those that have a visible device
    std::vector<Device*> devices;
    std::vector<Device*> hidden;      ///< by ONEAPI_DEVICE_SELECTOR
    std::vector<Diagnostic> problems; ///< never empty if there is no device at all
  };

  /// `device_nodes`: one of these files exists wherever the backend has hardware.
  Backend(sycl::backend id, std::vector<const char*> device_nodes) : id(id), device_nodes_(std::move(device_nodes)) {}

  std::string_view name() const { return backend_names[static_cast<size_t>(id)]; }

  /// Whether it may have devices, judged without loading anything.
  bool is_promising() const;

  /// Throws only if ONEAPI_DEVICE_SELECTOR is malformed.
  const Findings& findings();

  const candor_adapter& adapter() const { return *adapter_; }

  const sycl::backend id;

private:
  void load(const DeviceFilter& filter);
  void open_adapter();
  void list_platform(uint32_t index, const DeviceFilter& filter);

  /// Notes a failure, and says whether there was none.
  bool succeeded(candor_status status);

  std::vector<const char*> device_nodes_;
  std::once_flag loaded_;
  const candor_adapter* adapter_ = nullptr;
  std::deque<Platform> platforms_;
  std::deque<Device> devices_;
  unsigned next_index_ = 0;
  Findings findings_;
};

/// Those that this build has an adapter for.
std::deque<Backend>& backends();

} // namespace candor::runtime
