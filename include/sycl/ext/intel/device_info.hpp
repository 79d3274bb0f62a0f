// Each throws `errc::feature_not_supported` for a device that lacks its aspect.
#pragma once

#include <sycl/info/descriptor.hpp>

#include <array>

namespace sycl::ext::intel::info::device {

CANDOR_INFO(device, free_memory, std::uint64_t)          ///< aspect::ext_intel_free_memory
CANDOR_INFO(device, uuid, std::array<unsigned char, 16>) ///< aspect::ext_intel_device_info_uuid

} // namespace sycl::ext::intel::info::device
