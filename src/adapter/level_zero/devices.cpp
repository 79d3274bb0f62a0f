#include "adapter/level_zero/devices.hpp"

#include <algorithm>

namespace candor::adapter::level_zero {
namespace {

constexpr uint32_t intel = 0x8086;

const char* name_of(Result result) {
  switch (result) {
    CANDOR_LEVEL_ZERO_ERRORS(CANDOR_VENDOR_ERROR)
  default: return unnamed_error;
  }
}

candor_error_kind kind_of(Result result) {
  if (result == error_device_lost) return CANDOR_ERROR_DEVICE_FAULT;
  if (result == error_build || result == error_link) return CANDOR_ERROR_BUILD;
  const bool memory = result == error_device_memory || result == error_host_memory || result == error_size;
  return memory ? CANDOR_ERROR_OUT_OF_MEMORY : CANDOR_ERROR_OTHER;
}

const char* api_version(Driver driver) {
  const uint32_t number = get(zeDriverGetApiVersion, driver);
  return intern(std::to_string(number >> 16) + "." + std::to_string(number & 0xffff));
}

/// Intel's driver packs a major, a minor and a build number into its version.
const char* driver_version(Driver driver) {
  const uint32_t number = get(zeDriverGetProperties, driver).driver_version;
  return intern(std::to_string(number >> 24) + "." + std::to_string(number >> 16 & 0xff) + "." +
                std::to_string(number & 0xffff));
}

uint32_t features_of(Device device) {
  const auto given = [](uint32_t has, uint32_t feature) { return has ? feature : 0; };
  const AccessProperties access = get(zeDeviceGetMemoryAccessProperties, device);
  const uint32_t code = get(zeDeviceGetModuleProperties, device).flags;
  const uint32_t shared = access.shared_single_device_alloc_capabilities;
  // Intel's driver copies ordinary host memory on the calling thread: see docs/backends.md.
  return CANDOR_FEATURE_PROFILING | CANDOR_FEATURE_HOST_COPIES_BLOCK |
         given(~access.host_alloc_capabilities & access_atomics, CANDOR_FEATURE_NO_ATOMICS_ON_HOST_USM) |
         given(code & module_has_fp16, CANDOR_FEATURE_FP16) | given(code & module_has_fp64, CANDOR_FEATURE_FP64) |
         given(code & module_has_atomic64, CANDOR_FEATURE_ATOMIC64) |
         given(access.device_alloc_capabilities & access_read_write, CANDOR_FEATURE_USM_DEVICE) |
         given(access.host_alloc_capabilities & access_read_write, CANDOR_FEATURE_USM_HOST) |
         given(shared & access_read_write, CANDOR_FEATURE_USM_SHARED) |
         given(access.shared_system_alloc_capabilities & access_read_write, CANDOR_FEATURE_USM_SYSTEM) |
         given(access.host_alloc_capabilities & access_concurrent_atomics, CANDOR_FEATURE_USM_ATOMIC_HOST) |
         given(shared & access_concurrent_atomics, CANDOR_FEATURE_USM_ATOMIC_SHARED) |
         given(get(zeDeviceGetProperties, device).flags & device_has_ecc, CANDOR_FEATURE_ERROR_CORRECTION);
}

/// Level Zero's floating-point flags have the values of the table's. It has no query for orders and scopes, since its
/// SPIR-V environment requires all of them.
candor_capabilities capabilities_of(Device device) {
  const ModuleProperties code = get(zeDeviceGetModuleProperties, device);
  return {code.fp16flags, code.fp32flags, code.fp64flags, all_atomic_traits, all_atomic_traits};
}

candor_hardware hardware_of(Device device) {
  IpVersion ip; // A driver skips an extension that it does not know.
  DeviceProperties general{.next = &ip};
  zeDeviceGetProperties(device, &general);
  const std::vector<MemoryProperties> memories = get_list<MemoryProperties>(zeDeviceGetMemoryProperties, device);
  return {.version = ip.ip_version,
          .memory_clock_mhz = memories.empty() ? 0 : memories.front().max_clock_rate,
          .memory_bus_bits = memories.empty() ? 0 : memories.front().max_bus_width,
          .device_id = general.device_id,
          .slices = general.num_slices,
          .subslices_per_slice = general.num_subslices_per_slice,
          .units_per_subslice = general.num_eus_per_subslice,
          .threads_per_unit = general.num_threads_per_eu,
          .simd_width = general.physical_eu_simd_width};
}

} // namespace

Error error_for(Result result, const char* call) {
  const bool no_driver = result == error_uninitialized && call == zeInit.name;
  return {kind_of(result), no_driver ? "the loader found no driver that has a GPU" : "", result, name_of(result), call};
}

void start(uint32_t* platform_count) {
  const VendorLibrary library{"libze_loader.so.1"};
#define CANDOR_REQUIRE(name, ...) library.require(#name, name);
  CANDOR_LEVEL_ZERO_FUNCTIONS(CANDOR_REQUIRE)
#define CANDOR_LOOK_FOR(name, ...) library.load_if_present(#name, name);
  CANDOR_LEVEL_ZERO_NEWER_FUNCTIONS(CANDOR_LOOK_FOR)
  zeInit(init_flag_gpu_only);
  *platform_count = get_list<Driver>(zeDriverGet).size();
}

Driver driver_at(uint32_t platform) { return get_list<Driver>(zeDriverGet).at(platform); }

Device device_at(uint32_t platform, uint32_t index) {
  return get_list<Device>(zeDeviceGet, driver_at(platform)).at(index);
}

/// Whether the driver has in-order command lists. Intel's driver had them long before it reported that version of the
/// API, and DPC++ uses them from this build on.
bool has_in_order_lists(Driver driver, Device device) {
  constexpr uint32_t first_intel_driver = version(0x0103, 32149);
  const bool is_new_intel = get(zeDeviceGetProperties, device).vendor_id == intel &&
                            get(zeDriverGetProperties, driver).driver_version >= first_intel_driver;
  return zeCommandListHostSynchronize.unchecked &&
         (is_new_intel || get(zeDriverGetApiVersion, driver) >= version(1, 9));
}

/// With the original type of the properties structure, the driver rounds a tick to whole nanoseconds, so this asks for
/// hertz if it can.
DeviceClock clock_of(Driver driver, Device device) {
  const bool in_hertz = get(zeDriverGetApiVersion, driver) >= version(1, 2);
  DeviceProperties properties;
  if (in_hertz) properties.structure = device_properties_in_hertz;
  zeDeviceGetProperties(device, &properties);
  const auto resolution = static_cast<double>(properties.timer_resolution);
  return {in_hertz ? 1e9 / resolution : resolution, UINT64_MAX >> (64 - properties.timestamp_valid_bits)};
}

void platform_info(uint32_t platform, candor_platform_info* info) {
  Driver driver = driver_at(platform);
  *info = {.name = "Level Zero",
           .vendor = "Intel(R) Corporation",
           .version = api_version(driver),
           .device_count = static_cast<uint32_t>(get_list<Device>(zeDeviceGet, driver).size()),
           .native = as_native(driver)};
}

void device_info(uint32_t platform, uint32_t index, candor_device_info* info) {
  Device device = device_at(platform, index);
  const DeviceProperties general = get(zeDeviceGetProperties, device);
  const ComputeProperties compute = get(zeDeviceGetComputeProperties, device);
  const ModuleProperties code = get(zeDeviceGetModuleProperties, device);
  const uint32_t most = std::min(compute.max_total_group_size, compute.max_group_size_x);
  const auto groups = [](uint32_t count) { return std::min<uint64_t>(count, INT32_MAX); };

  *info = {.name = intern(general.name),
           .vendor = general.vendor_id == intel ? "Intel(R) Corporation" : "unknown",
           .version = api_version(driver_at(platform)),
           .driver_version = driver_version(driver_at(platform)),
           .target_family = CANDOR_TARGET_SPIRV,
           .target_processor = code.spirv_version_supported < version(1, 4) ? "v1.2" : "v1.4",
           .target_features = "",
           .no_kernels = code.spirv_version_supported < version(1, 2) ? "its driver takes no SPIR-V 1.2" : nullptr,
           .native = as_native(device),
           .type = general.type == device_type_gpu   ? CANDOR_DEVICE_GPU
                   : general.type == device_type_cpu ? CANDOR_DEVICE_CPU
                                                     : CANDOR_DEVICE_ACCELERATOR,
           .features = features_of(device),
           .capabilities = capabilities_of(device),
           .vendor_id = general.vendor_id,
           .compute_units = general.num_slices * general.num_subslices_per_slice * general.num_eus_per_subslice,
           .clock_mhz = general.core_clock_rate,
           .vector_bytes = 4,
           .concurrent_streams = 4,
           .max_group_size = most,
           .max_local = {most, std::min(most, compute.max_group_size_y), std::min(most, compute.max_group_size_z)},
           .max_groups = {groups(compute.max_group_count_x), groups(compute.max_group_count_y),
                          groups(compute.max_group_count_z)},
           .max_argument_bytes = code.max_arguments_size,
           .argument_alignment = 8,
           .local_memory_bytes = compute.max_shared_local_memory,
           .max_allocation_bytes = general.max_mem_alloc_size,
           .cache_line_bytes = 64,
           .hardware = hardware_of(device)};
  if (PciProperties pci;
      zeDevicePciGetPropertiesExt.unchecked && zeDevicePciGetPropertiesExt.unchecked(device, &pci) == 0)
    info->pci_address = pci_address_of(pci.address[0], pci.address[1], pci.address[2]);
  std::ranges::copy(general.uuid, info->uuid);
  std::copy_n(compute.sub_group_sizes, compute.num_sub_group_sizes, info->sub_group_sizes);
  std::sort(info->sub_group_sizes, info->sub_group_sizes + compute.num_sub_group_sizes);
  for (const MemoryProperties& memory : get_list<MemoryProperties>(zeDeviceGetMemoryProperties, device))
    info->global_memory_bytes += memory.total_size;
  for (const CacheProperties& cache : get_list<CacheProperties>(zeDeviceGetCacheProperties, device))
    info->cache_bytes = std::max(info->cache_bytes, cache.cache_size);
}

} // namespace candor::adapter::level_zero
