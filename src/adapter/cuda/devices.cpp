// Queries the CUDA driver and its devices.
#include "adapter/cuda/vendor.hpp"

#include <array>

namespace candor::adapter::cuda {
namespace {

int driver_version() {
  int version = 0;
  cuDriverGetVersion(&version);
  return version;
}

const char* driver_name() {
  const int version = driver_version();
  return intern("CUDA " + std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10));
}

struct PtxTarget {
  int architecture;
  int ptx;    ///< the PTX version to write
  int driver; ///< the first driver that reads it
};

/// A driver compiles PTX that was written for any older architecture, and Candor's PTX gains nothing from one after
/// sm_90. PTX 7.7 added grid constants, and 8.1 added arguments of more than 4 KiB.
constexpr PtxTarget ptx_targets[] = {{90, 81, 12010}, {80, 81, 12010}, {70, 81, 12010},
                                     {90, 78, 11080}, {80, 77, 11070}, {70, 77, 11070}};

/// Returns the best target that both the device and the driver support, or zeros if there is none.
PtxTarget target_for(int capability) {
  for (const PtxTarget& target : ptx_targets)
    if (target.architecture <= capability && target.driver <= driver_version()) return target;
  return {};
}

/// This is for attributes that NVIDIA has deprecated, and that a later driver may refuse.
uint32_t attribute_or_zero(Device device, int which) {
  int value = 0;
  return cuDeviceGetAttribute.unchecked(&value, which, device) == success ? static_cast<uint32_t>(value) : 0;
}

uint32_t features_of(Device device) {
  const auto given = [&](int which, uint32_t feature) { return attribute(device, which) ? feature : 0; };
  return CANDOR_FEATURE_FP16 | CANDOR_FEATURE_FP64 | CANDOR_FEATURE_ATOMIC64 | CANDOR_FEATURE_PROFILING |
         CANDOR_FEATURE_USM_DEVICE | CANDOR_FEATURE_USM_HOST | CANDOR_FEATURE_HOST_COPIES_BLOCK |
         CANDOR_FEATURE_FREE_MEMORY | given(managed_memory, CANDOR_FEATURE_USM_SHARED) |
         given(host_native_atomics, CANDOR_FEATURE_USM_ATOMIC_HOST) |
         given(concurrent_managed_access, CANDOR_FEATURE_USM_ATOMIC_SHARED) |
         given(pageable_memory_access, CANDOR_FEATURE_USM_SYSTEM) | given(ecc_enabled, CANDOR_FEATURE_ERROR_CORRECTION);
}

} // namespace

int attribute(Device device, int which) {
  int value = 0;
  cuDeviceGetAttribute(&value, which, device);
  return value;
}

void start(uint32_t* platform_count) {
  load_driver();
  cuInit(0);
  *platform_count = 1;
}

void platform_info(uint32_t, candor_platform_info* info) {
  int count = 0;
  cuDeviceGetCount(&count);
  *info = {"NVIDIA CUDA", "NVIDIA Corporation", driver_name(), static_cast<uint32_t>(count)};
}

void device_info(uint32_t, uint32_t ordinal, candor_device_info* info) {
  Device device = 0;
  cuDeviceGet(&device, static_cast<int>(ordinal));
  const auto get = [&](int which) { return static_cast<uint32_t>(attribute(device, which)); };
  std::array<char, 256> name{};
  cuDeviceGetName(name.data(), name.size() - 1, device);
  size_t memory = 0;
  cuDeviceTotalMem(&memory, device);
  const int major = attribute(device, capability_major);
  const int minor = attribute(device, capability_minor);
  const PtxTarget target = target_for(major * 10 + minor);

  *info = {.name = intern(name.data()),
           .vendor = "NVIDIA Corporation",
           .version = intern(std::to_string(major) + "." + std::to_string(minor)),
           .driver_version = driver_name(),
           .target_family = CANDOR_TARGET_PTX,
           .target_processor = intern("sm_" + std::to_string(target.architecture)),
           .target_features = intern("+ptx" + std::to_string(target.ptx)),
           .no_kernels = target.ptx != 0 ? nullptr : "Candor needs compute capability 7.0 and a driver for CUDA 11.7",
           .pci_address = pci_address_of(get(pci_domain), get(pci_bus), get(pci_device)),
           .native = static_cast<candor_native>(device),
           .type = CANDOR_DEVICE_GPU,
           .features = features_of(device),
           .capabilities = full_capabilities,
           .vendor_id = 0x10de,
           .compute_units = get(multiprocessor_count),
           .clock_mhz = get(clock_rate) / 1000,
           .vector_bytes = 4,
           .concurrent_streams = 4,
           .sub_group_sizes = {32},
           .max_group_size = get(max_threads_per_block),
           .max_local = {get(max_block_x), get(max_block_x + 1), get(max_block_x + 2)},
           .max_groups = {get(max_grid_x), get(max_grid_x + 1), get(max_grid_x + 2)},
           .max_argument_bytes = target.ptx >= 81 ? 32764U : 4096U,
           .argument_alignment = 16, // For more, the driver would expect padding in the buffer.
           .local_memory_bytes = get(max_shared_memory_opt_in),
           .global_memory_bytes = memory,
           .max_allocation_bytes = memory,
           .cache_bytes = get(l2_cache_size),
           .cache_line_bytes = 128,
           .hardware = {.version = static_cast<uint32_t>(major * 10 + minor),
                        .memory_clock_mhz = attribute_or_zero(device, memory_clock_rate) / 1000,
                        .memory_bus_bits = attribute_or_zero(device, memory_bus_width),
                        .device_id = attribute_or_zero(device, pci_ids) >> 16}};
  // Drivers before CUDA 12.8 lack that attribute.
  if (info->hardware.device_id == 0) info->hardware.device_id = pci_device_id_of(info->pci_address);
  Uuid uuid{};
  cuDeviceGetUuid(&uuid, device);
  std::memcpy(info->uuid, &uuid, sizeof uuid);
}

} // namespace candor::adapter::cuda
