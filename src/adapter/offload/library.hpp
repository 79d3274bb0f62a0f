// Opens liboffload at run time, and lists its devices.
#pragma once

#include "adapter/offload/api.hpp"
#include "adapter/vendor_library.hpp"

namespace candor::adapter::offload {

Error error_for(Result result, const char* call);

#define CANDOR_OFFLOAD_FUNCTION(name, ...)                                                                             \
  inline constinit VendorFunction<error_for, Result __VA_OPT__(, ) __VA_ARGS__> name{#name};
CANDOR_OFFLOAD_FUNCTIONS(CANDOR_OFFLOAD_FUNCTION)
#undef CANDOR_OFFLOAD_FUNCTION

void start(uint32_t* platform_count);
void platform_info(uint32_t platform, candor_platform_info* info);
void device_info(uint32_t platform, uint32_t index, candor_device_info* info);

Device device_at(uint32_t platform, uint32_t index);

/// Whether liboffload's plugin for AMD's GPUs serves the platform.
bool is_amd(uint32_t platform);

/// Returns the device that stands for host memory in copies.
Device host_device();

} // namespace candor::adapter::offload
