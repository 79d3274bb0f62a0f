// The structures of Level Zero that Candor uses. Each comment is the name in ze_api.h, which a test compares it with.
#pragma once

#include <cstddef>
#include <cstdint>

namespace candor::adapter::level_zero {

/// ze_driver_properties_t
struct DriverProperties {
  int structure = 1;
  const void* next = nullptr;
  uint8_t uuid[16]{};
  uint32_t driver_version{};
};

/// ze_device_properties_t
struct DeviceProperties {
  int structure = 3;
  const void* next = nullptr;
  uint32_t type{};
  uint32_t vendor_id{};
  uint32_t device_id{};
  uint32_t flags{};
  uint32_t subdevice_id{};
  uint32_t core_clock_rate{};
  uint64_t max_mem_alloc_size{};
  uint32_t max_hardware_contexts{};
  uint32_t max_command_queue_priority{};
  uint32_t num_threads_per_eu{};
  uint32_t physical_eu_simd_width{};
  uint32_t num_eus_per_subslice{};
  uint32_t num_subslices_per_slice{};
  uint32_t num_slices{};
  uint64_t timer_resolution{};
  uint32_t timestamp_valid_bits{};
  uint32_t kernel_timestamp_valid_bits{};
  uint8_t uuid[16]{};
  char name[256]{};
};

/// ze_device_compute_properties_t
struct ComputeProperties {
  int structure = 4;
  const void* next = nullptr;
  uint32_t max_total_group_size{};
  uint32_t max_group_size_x{};
  uint32_t max_group_size_y{};
  uint32_t max_group_size_z{};
  uint32_t max_group_count_x{};
  uint32_t max_group_count_y{};
  uint32_t max_group_count_z{};
  uint32_t max_shared_local_memory{};
  uint32_t num_sub_group_sizes{};
  uint32_t sub_group_sizes[8]{};
};

/// ze_device_module_properties_t
struct ModuleProperties {
  int structure = 5;
  const void* next = nullptr;
  uint32_t spirv_version_supported{};
  uint32_t flags{};
  uint32_t fp16flags{};
  uint32_t fp32flags{};
  uint32_t fp64flags{};
  uint32_t max_arguments_size{};
  uint32_t printf_buffer_size{};
  uint8_t native_kernel_supported[16]{};
};

/// ze_device_memory_properties_t
struct MemoryProperties {
  int structure = 7;
  const void* next = nullptr;
  uint32_t flags{};
  uint32_t max_clock_rate{};
  uint32_t max_bus_width{};
  uint64_t total_size{};
  char name[256]{};
};

/// ze_device_memory_access_properties_t
struct AccessProperties {
  int structure = 8;
  const void* next = nullptr;
  uint32_t host_alloc_capabilities{};
  uint32_t device_alloc_capabilities{};
  uint32_t shared_single_device_alloc_capabilities{};
  uint32_t shared_cross_device_alloc_capabilities{};
  uint32_t shared_system_alloc_capabilities{};
};

/// ze_device_cache_properties_t
struct CacheProperties {
  int structure = 9;
  const void* next = nullptr;
  uint32_t flags{};
  size_t cache_size{};
};

/// ze_command_queue_group_properties_t
struct EngineProperties {
  int structure = 6;
  const void* next = nullptr;
  uint32_t flags{};
  size_t max_memory_fill_pattern_size{};
  uint32_t num_queues{};
};

/// ze_pci_ext_properties_t
struct PciProperties {
  int structure = 0x10008;
  const void* next = nullptr;
  uint32_t address[4]{};
  uint64_t max_speed[2]{};
};

/// ze_kernel_properties_t
struct KernelProperties {
  int structure = 30;
  const void* next = nullptr;
  uint32_t num_kernel_args{};
  uint32_t required_group_size_x{};
  uint32_t required_group_size_y{};
  uint32_t required_group_size_z{};
  uint32_t required_num_sub_groups{};
  uint32_t required_subgroup_size{};
  uint32_t max_subgroup_size{};
  uint32_t max_num_subgroups{};
  uint32_t local_mem_size{};
  uint32_t private_mem_size{};
  uint32_t spill_mem_size{};
  uint8_t uuid[32]{};
};

/// ze_context_desc_t
struct ContextDescription {
  int structure = 13;
  const void* next = nullptr;
  uint32_t flags{};
};

/// ze_command_queue_desc_t
struct QueueDescription {
  int structure = 14;
  const void* next = nullptr;
  uint32_t ordinal{};
  uint32_t index{};
  uint32_t flags{};
  uint32_t mode{};
  uint32_t priority{};
};

/// ze_command_list_desc_t
struct ListDescription {
  int structure = 15;
  const void* next = nullptr;
  uint32_t command_queue_group_ordinal{};
  uint32_t flags{};
};

/// ze_event_pool_desc_t
struct PoolDescription {
  int structure = 16;
  const void* next = nullptr;
  uint32_t flags{};
  uint32_t count{};
};

/// ze_event_desc_t
struct EventDescription {
  int structure = 17;
  const void* next = nullptr;
  uint32_t index{};
  uint32_t signal{};
  uint32_t wait{};
};

/// ze_device_mem_alloc_desc_t
struct DeviceAllocation {
  int structure = 21;
  const void* next = nullptr;
  uint32_t flags{};
  uint32_t ordinal{};
};

/// ze_host_mem_alloc_desc_t
struct HostAllocation {
  int structure = 22;
  const void* next = nullptr;
  uint32_t flags{};
};

/// ze_memory_allocation_properties_t
struct AllocationProperties {
  int structure = 23;
  const void* next = nullptr;
  uint32_t type{};
  uint64_t id{};
  uint64_t page_size{};
};

/// ze_module_desc_t
struct ModuleDescription {
  int structure = 27;
  const void* next = nullptr;
  uint32_t format{};
  size_t input_size{};
  const uint8_t* input_module{};
  const char* build_flags{};
  const void* constants{};
};

/// ze_kernel_desc_t
struct KernelDescription {
  int structure = 29;
  const void* next = nullptr;
  uint32_t flags{};
  const char* kernel_name{};
};

/// ze_group_count_t
struct GroupCount {
  uint32_t group_count_x{};
  uint32_t group_count_y{};
  uint32_t group_count_z{};
};

} // namespace candor::adapter::level_zero
