#include "c_api/values.hpp"

using namespace candor::c_api;

namespace {

std::vector<sycl::device> devices_of(const sycl::platform& platform, DPCTLSyclDeviceType type) {
  if (type == DPCTL_AUTOMATIC) return platform.get_devices(sycl::info::device_type::automatic);
  std::vector<sycl::device> all = platform.get_devices();
  std::erase_if(all, [&](const sycl::device& device) { return (type & to_c(type_of(device))) == 0; });
  return all;
}

} // namespace

DPCTLSyclPlatformRef DPCTLPlatform_Create() { RETURN_GUARDED(new_handle(sycl::platform())); }

DPCTLSyclPlatformRef DPCTLPlatform_CreateFromSelector(DPCTLSyclDeviceSelectorRef selector) {
  RETURN_GUARDED(new_handle(select(selector).get_platform()));
}

DPCTLPlatformVectorRef DPCTLPlatform_GetPlatforms() { RETURN_GUARDED(new_handle(sycl::platform::get_platforms())); }

DPCTLSyclPlatformRef DPCTLPlatform_Copy(DPCTLSyclPlatformRef platform) { RETURN_GUARDED(new_handle(get(platform))); }

void DPCTLPlatform_Delete(DPCTLSyclPlatformRef platform) { RETURN_GUARDED(destroy(platform)); }

bool DPCTLPlatform_AreEq(DPCTLSyclPlatformRef first, DPCTLSyclPlatformRef second) {
  RETURN_GUARDED(get(first) == get(second));
}

size_t DPCTLPlatform_Hash(DPCTLSyclPlatformRef platform) { RETURN_GUARDED(std::hash<sycl::platform>()(get(platform))); }

DPCTLSyclBackendType DPCTLPlatform_GetBackend(DPCTLSyclPlatformRef platform) {
  RETURN_GUARDED(to_c(get(platform).get_backend()));
}

const char* DPCTLPlatform_GetName(DPCTLSyclPlatformRef platform) {
  RETURN_GUARDED(new_string(get(platform).get_info<sycl::info::platform::name>()));
}

const char* DPCTLPlatform_GetVendor(DPCTLSyclPlatformRef platform) {
  RETURN_GUARDED(new_string(get(platform).get_info<sycl::info::platform::vendor>()));
}

const char* DPCTLPlatform_GetVersion(DPCTLSyclPlatformRef platform) {
  RETURN_GUARDED(new_string(get(platform).get_info<sycl::info::platform::version>()));
}

DPCTLSyclContextRef DPCTLPlatform_GetDefaultContext(DPCTLSyclPlatformRef platform) {
  RETURN_GUARDED(new_handle(get(platform).khr_get_default_context()));
}

DPCTLDeviceVectorRef DPCTLPlatform_GetDevices(DPCTLSyclPlatformRef platform, DPCTLSyclDeviceType type) {
  RETURN_GUARDED(new_handle(devices_of(get(platform), type)));
}

DPCTLDeviceVectorRef DPCTLPlatform_GetCompositeDevices(DPCTLSyclPlatformRef platform) {
  RETURN_GUARDED(get(platform), new_handle(std::vector<sycl::device>()));
}
