#include "c_api/values.hpp"

using namespace candor::c_api;

using namespace dpctl::syclinterface;

sycl::device candor::c_api::select(DPCTLSyclDeviceSelectorRef handle) {
  const dpctl_device_selector& selector = get(handle);
  // The standard selectors are used where possible, since they load fewer drivers and explain why they reject a device.
  if (dynamic_cast<const dpctl_default_selector*>(&selector)) return {};
  if (dynamic_cast<const dpctl_cpu_selector*>(&selector)) return sycl::device(sycl::cpu_selector_v);
  if (dynamic_cast<const dpctl_gpu_selector*>(&selector)) return sycl::device(sycl::gpu_selector_v);
  return sycl::device(selector);
}

namespace {

template <class Selector, class... Arguments> DPCTLSyclDeviceSelectorRef new_selector(Arguments... arguments) {
  return release_as_handle<dpctl_device_selector>(std::make_unique<Selector>(arguments...));
}

std::vector<sycl::device> devices_of(int mask) {
  int backends = 0;
  for (const candor::BackendTraits& backend : candor::backend_table) backends |= backend.dpctl_value;
  if (mask == 0) return {};
  if ((mask & backends) == 0 || (mask & DPCTL_ALL_BACKENDS) == DPCTL_ALL_BACKENDS) mask |= backends;
  if ((mask & DPCTL_ALL) == 0) mask |= DPCTL_ALL;
  std::vector<sycl::device> all = sycl::device::get_devices();
  std::erase_if(all, [&](const sycl::device& device) {
    return (mask & to_c(device.get_backend())) == 0 || (mask & to_c(type_of(device))) == 0;
  });
  return all;
}

int position_in(const std::vector<sycl::device>& all, const sycl::device& device) {
  const auto found = std::ranges::find(all, device);
  return found == all.end() ? -1 : static_cast<int>(found - all.begin());
}

int number_in_filter(const sycl::device& device) {
  std::vector<sycl::device> all = sycl::device::get_devices(type_of(device));
  std::erase_if(all, [&](const sycl::device& other) { return other.get_backend() != device.get_backend(); });
  return position_in(all, device);
}

std::string name_of_backend(const sycl::device& device) {
  return std::string(candor::traits_of(device.get_backend()).name);
}

std::string filter_for(const sycl::device& device) {
  return candor::format("{}:{}:{}", name_of_backend(device),
                        device.is_cpu()   ? "cpu"
                        : device.is_gpu() ? "gpu"
                                          : "accelerator",
                        number_in_filter(device));
}

std::string describe(const sycl::device& device) {
  namespace descriptors = sycl::info::device;
  return candor::format(
      "    Name            {}\n    Driver version  {}\n    Vendor          {}\n    Filter string   {}\n",
      device.get_info<descriptors::name>(), device.get_info<descriptors::driver_version>(),
      device.get_info<descriptors::vendor>(), filter_for(device));
}

std::string describe(const sycl::platform& platform, size_t verbosity) {
  namespace descriptors = sycl::info::platform;
  const std::string name = platform.get_info<descriptors::name>();
  const std::string version = platform.get_info<descriptors::version>();
  if (verbosity != 1 && verbosity != 2) return candor::format("{} {}\n", name, version);
  const std::vector<sycl::device> devices = platform.get_devices();
  std::string text = candor::format(
      "    Name        {}\n    Version     {}\n    Vendor      {}\n    Backend     {}\n    Num Devices {}\n", name,
      version, platform.get_info<descriptors::vendor>(), devices.empty() ? "" : name_of_backend(devices[0]),
      devices.size());
  for (size_t i = 0; verbosity == 2 && i < devices.size(); ++i)
    text += candor::format(
        "      # {}\n        Name                {}\n        Version             {}\n        Filter string       {}\n",
        i, devices[i].get_info<sycl::info::device::name>(), devices[i].get_info<sycl::info::device::driver_version>(),
        filter_for(devices[i]));
  return text;
}

void print(const std::string& text) { std::cout << text; }

} // namespace

DPCTLSyclDeviceSelectorRef DPCTLDefaultSelector_Create() { RETURN_GUARDED(new_selector<dpctl_default_selector>()); }

DPCTLSyclDeviceSelectorRef DPCTLCPUSelector_Create() { RETURN_GUARDED(new_selector<dpctl_cpu_selector>()); }

DPCTLSyclDeviceSelectorRef DPCTLGPUSelector_Create() { RETURN_GUARDED(new_selector<dpctl_gpu_selector>()); }

DPCTLSyclDeviceSelectorRef DPCTLAcceleratorSelector_Create() {
  RETURN_GUARDED(new_selector<dpctl_accelerator_selector>());
}

DPCTLSyclDeviceSelectorRef DPCTLFilterSelector_Create(const char* filters) {
  RETURN_GUARDED(new_selector<dpctl_filter_selector>(text_of(filters, "filter")));
}

void DPCTLDeviceSelector_Delete(DPCTLSyclDeviceSelectorRef selector) { RETURN_GUARDED(destroy(selector)); }

int DPCTLDeviceSelector_Score(DPCTLSyclDeviceSelectorRef selector, DPCTLSyclDeviceRef device) {
  return guarded<int>(__func__, -1, [&] { return get(selector)(get(device)); });
}

DPCTLDeviceVectorRef DPCTLDeviceMgr_GetDevices(int mask) { RETURN_GUARDED(new_handle(devices_of(mask))); }

size_t DPCTLDeviceMgr_GetNumDevices(int mask) { RETURN_GUARDED(devices_of(mask).size()); }

int DPCTLDeviceMgr_GetPositionInDevices(DPCTLSyclDeviceRef device, int mask) {
  return guarded<int>(__func__, -1, [&] { return position_in(devices_of(mask), get(device)); });
}

int64_t DPCTLDeviceMgr_GetRelativeId(DPCTLSyclDeviceRef device) {
  return guarded<int64_t>(__func__, -1, [&] { return number_in_filter(get(device)); });
}

DPCTLSyclContextRef DPCTLDeviceMgr_GetCachedContext(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(new_handle(get(device).get_platform().khr_get_default_context()));
}

const char* DPCTLDeviceMgr_GetDeviceInfoStr(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(new_string(describe(get(device))));
}

void DPCTLDeviceMgr_PrintDeviceInfo(DPCTLSyclDeviceRef device) { RETURN_GUARDED(print(describe(get(device)))); }

DPCTLDeviceVectorRef DPCTLDeviceMgr_GetCompositeDevices() { RETURN_GUARDED(new_handle(std::vector<sycl::device>())); }

const char* DPCTLPlatformMgr_GetInfo(DPCTLSyclPlatformRef platform, size_t verbosity) {
  RETURN_GUARDED(new_string(describe(get(platform), verbosity)));
}

void DPCTLPlatformMgr_PrintInfo(DPCTLSyclPlatformRef platform, size_t verbosity) {
  RETURN_GUARDED(print(describe(get(platform), verbosity)));
}
