#pragma once

#include "adapter/cuda/driver.hpp"

namespace candor::adapter::cuda {

void start(uint32_t* platform_count);
void platform_info(uint32_t platform, candor_platform_info* info);
void device_info(uint32_t platform, uint32_t ordinal, candor_device_info* info);

int attribute(Device device, int which);

} // namespace candor::adapter::cuda
