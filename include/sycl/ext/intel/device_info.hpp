// sycl_ext_intel_device_info. Each query throws `errc::feature_not_supported` for a device that lacks its aspect. The
// aspect has the query's name after `ext_intel_`, except that of `uuid` is `ext_intel_device_info_uuid`.
#pragma once

#include <sycl/info/descriptor.hpp>

#include <array>
#include <string>

namespace sycl::ext::intel::info::device {

CANDOR_INFO(device, device_id, std::uint32_t)
CANDOR_INFO(device, uuid, std::array<unsigned char, 16>)
CANDOR_INFO(device, pci_address, std::string)
CANDOR_INFO(device, gpu_eu_count, std::uint32_t)
CANDOR_INFO(device, gpu_eu_simd_width, std::uint32_t)
CANDOR_INFO(device, gpu_slices, std::uint32_t)
CANDOR_INFO(device, gpu_subslices_per_slice, std::uint32_t)
CANDOR_INFO(device, gpu_eu_count_per_subslice, std::uint32_t)
CANDOR_INFO(device, gpu_hw_threads_per_eu, std::uint32_t)
CANDOR_INFO(device, max_mem_bandwidth, std::uint64_t)
CANDOR_INFO(device, free_memory, std::uint64_t)
CANDOR_INFO(device, memory_clock_rate, std::uint32_t) ///< This is in MHz.
CANDOR_INFO(device, memory_bus_width, std::uint32_t)  ///< This is in bits.

} // namespace sycl::ext::intel::info::device
