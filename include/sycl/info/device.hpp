#pragma once

#include <sycl/aspect.hpp>
#include <sycl/info/descriptor.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

#include <string>
#include <vector>

namespace sycl::info {

enum class device_type : int { cpu, gpu, accelerator, custom, automatic, host, all };
enum class local_mem_type : int { none, local, global };
enum class global_mem_cache_type : int { none, read_only, read_write };
enum class execution_capability : int { exec_kernel, exec_native_kernel };
enum class partition_property : int {
  no_partition,
  partition_equally,
  partition_by_counts,
  partition_by_affinity_domain
};
enum class partition_affinity_domain : int {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};
enum class fp_config : int {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};

namespace device {

CANDOR_INFO(device, device_type, info::device_type)
CANDOR_INFO(device, name, std::string)
CANDOR_INFO(device, vendor, std::string)
CANDOR_INFO(device, vendor_id, std::uint32_t)
CANDOR_INFO(device, version, std::string)
CANDOR_INFO(device, driver_version, std::string)
CANDOR_INFO(device, backend_version, std::string)
CANDOR_INFO(device, profile, std::string)
CANDOR_INFO(device, platform, sycl::platform)
CANDOR_INFO(device, aspects, std::vector<aspect>)
CANDOR_INFO(device, extensions, std::vector<std::string>)
CANDOR_INFO(device, is_available, bool)
CANDOR_INFO(device, is_compiler_available, bool)
CANDOR_INFO(device, is_linker_available, bool)
CANDOR_INFO(device, is_endian_little, bool)
CANDOR_INFO(device, image_support, bool)
CANDOR_INFO(device, queue_profiling, bool)
CANDOR_INFO(device, profiling_timer_resolution, std::size_t)
CANDOR_INFO(device, built_in_kernels, std::vector<std::string>)
CANDOR_INFO(device, execution_capabilities, std::vector<execution_capability>)

CANDOR_INFO(device, max_compute_units, std::uint32_t)
CANDOR_INFO(device, max_clock_frequency, std::uint32_t)
CANDOR_INFO(device, max_work_item_dimensions, std::uint32_t)
CANDOR_INFO(device, max_work_group_size, std::size_t)
CANDOR_INFO(device, max_num_sub_groups, std::uint32_t)
CANDOR_INFO(device, sub_group_sizes, std::vector<std::size_t>)
CANDOR_INFO(device, sub_group_independent_forward_progress, bool)
CANDOR_INFO(device, max_parameter_size, std::size_t)

template <int Dimensions = 3> struct max_work_item_sizes {
  using return_type = range<Dimensions>;
  static return_type query(const sycl::device&);
};

CANDOR_INFO(device, address_bits, std::uint32_t)
CANDOR_INFO(device, mem_base_addr_align, std::uint32_t)
CANDOR_INFO(device, max_mem_alloc_size, std::uint64_t)
CANDOR_INFO(device, global_mem_size, std::uint64_t)
CANDOR_INFO(device, global_mem_cache_type, info::global_mem_cache_type)
CANDOR_INFO(device, global_mem_cache_size, std::uint64_t)
CANDOR_INFO(device, global_mem_cache_line_size, std::uint32_t)
CANDOR_INFO(device, local_mem_type, info::local_mem_type)
CANDOR_INFO(device, local_mem_size, std::uint64_t)
CANDOR_INFO(device, max_constant_buffer_size, std::uint64_t)
CANDOR_INFO(device, host_unified_memory, bool)
CANDOR_INFO(device, error_correction_support, bool)
CANDOR_INFO(device, atomic_memory_order_capabilities, std::vector<memory_order>)
CANDOR_INFO(device, atomic_fence_order_capabilities, std::vector<memory_order>)
CANDOR_INFO(device, atomic_memory_scope_capabilities, std::vector<memory_scope>)
CANDOR_INFO(device, atomic_fence_scope_capabilities, std::vector<memory_scope>)

CANDOR_INFO(device, half_fp_config, std::vector<fp_config>)
CANDOR_INFO(device, single_fp_config, std::vector<fp_config>)
CANDOR_INFO(device, double_fp_config, std::vector<fp_config>)

// Expands `X(name, size in bytes)` for each element type that has a vector width.
#define CANDOR_VECTOR_ELEMENTS(X)                                                                                      \
  X(char, 1) X(short, 2) X(int, 4) X(long, 8) X(long_long, 8) X(float, 4) X(double, 8) X(half, 2)
#define CANDOR_VECTOR_WIDTHS(name, bytes)                                                                              \
  CANDOR_INFO(device, preferred_vector_width_##name, std::uint32_t)                                                    \
  CANDOR_INFO(device, native_vector_width_##name, std::uint32_t)
CANDOR_VECTOR_ELEMENTS(CANDOR_VECTOR_WIDTHS)
#undef CANDOR_VECTOR_WIDTHS

CANDOR_INFO(device, max_constant_args, std::uint32_t)
CANDOR_INFO(device, printf_buffer_size, std::size_t)
CANDOR_INFO(device, preferred_interop_user_sync, bool)

// Expands `X(name, type)` for each limit on images. No device has images, so each limit is 0.
// clang-format off
#define CANDOR_IMAGE_LIMITS(X) \
  X(max_read_image_args, std::uint32_t) X(max_write_image_args, std::uint32_t) X(max_samplers, std::uint32_t) \
  X(image2d_max_width, std::size_t) X(image2d_max_height, std::size_t) X(image_max_buffer_size, std::size_t) \
  X(image3d_max_width, std::size_t) X(image3d_max_height, std::size_t) X(image3d_max_depth, std::size_t)
// clang-format on
#define CANDOR_IMAGE_LIMIT(name, Type) CANDOR_INFO(device, name, Type)
CANDOR_IMAGE_LIMITS(CANDOR_IMAGE_LIMIT)
#undef CANDOR_IMAGE_LIMIT

CANDOR_INFO(device, parent_device, sycl::device)
CANDOR_INFO(device, partition_max_sub_devices, std::uint32_t)
CANDOR_INFO(device, partition_properties, std::vector<partition_property>)
CANDOR_INFO(device, partition_affinity_domains, std::vector<partition_affinity_domain>)
CANDOR_INFO(device, partition_type_property, partition_property)
CANDOR_INFO(device, partition_type_affinity_domain, partition_affinity_domain)

} // namespace device
} // namespace sycl::info

namespace sycl::khr::info::device {

template <int Dimensions = 3> struct max_work_group_range {
  using return_type = range<Dimensions>;
  static return_type query(const sycl::device&);
};
CANDOR_INFO(device, max_work_group_range_size, std::size_t)

} // namespace sycl::khr::info::device
