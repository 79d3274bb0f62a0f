// Queries the platforms and devices that the OpenCL loader lists.
#pragma once

#include "adapter/opencl/library.hpp"

namespace candor::adapter::opencl {

void start(uint32_t* platform_count);
void platform_info(uint32_t platform, candor_platform_info* info);
void device_info(uint32_t platform, uint32_t index, candor_device_info* info);

Platform platform_at(uint32_t platform);
std::vector<Device> devices_of(uint32_t platform);

bool has_priorities(Device device);
bool is_pocl(Device device);
bool has_intel_usm(Device device);

/// Returns a set of the `svm_` flags.
Flags svm_capabilities(Device device);

} // namespace candor::adapter::opencl
