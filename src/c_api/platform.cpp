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

DPCTLSyclPlatformRef DPCTLPlatform_Create() { ANSWER(give(sycl::platform())); }

DPCTLSyclPlatformRef DPCTLPlatform_CreateFromSelector(DPCTLSyclDeviceSelectorRef selector) {
  ANSWER(give(select(selector).get_platform()));
}

DPCTLPlatformVectorRef DPCTLPlatform_GetPlatforms() { ANSWER(give(sycl::platform::get_platforms())); }

DPCTLSyclPlatformRef DPCTLPlatform_Copy(DPCTLSyclPlatformRef platform) { ANSWER(give(get(platform))); }

void DPCTLPlatform_Delete(DPCTLSyclPlatformRef platform) { ANSWER(destroy(platform)); }

bool DPCTLPlatform_AreEq(DPCTLSyclPlatformRef first, DPCTLSyclPlatformRef second) { ANSWER(get(first) == get(second)); }

size_t DPCTLPlatform_Hash(DPCTLSyclPlatformRef platform) { ANSWER(std::hash<sycl::platform>()(get(platform))); }

DPCTLSyclBackendType DPCTLPlatform_GetBackend(DPCTLSyclPlatformRef platform) {
  ANSWER(to_c(get(platform).get_backend()));
}

const char* DPCTLPlatform_GetName(DPCTLSyclPlatformRef platform) {
  ANSWER(give_text(get(platform).get_info<sycl::info::platform::name>()));
}

const char* DPCTLPlatform_GetVendor(DPCTLSyclPlatformRef platform) {
  ANSWER(give_text(get(platform).get_info<sycl::info::platform::vendor>()));
}

const char* DPCTLPlatform_GetVersion(DPCTLSyclPlatformRef platform) {
  ANSWER(give_text(get(platform).get_info<sycl::info::platform::version>()));
}

DPCTLSyclContextRef DPCTLPlatform_GetDefaultContext(DPCTLSyclPlatformRef platform) {
  ANSWER(give(get(platform).khr_get_default_context()));
}

DPCTLDeviceVectorRef DPCTLPlatform_GetDevices(DPCTLSyclPlatformRef platform, DPCTLSyclDeviceType type) {
  ANSWER(give(devices_of(get(platform), type)));
}

DPCTLDeviceVectorRef DPCTLPlatform_GetCompositeDevices(DPCTLSyclPlatformRef platform) {
  ANSWER(get(platform), give(std::vector<sycl::device>()));
}
