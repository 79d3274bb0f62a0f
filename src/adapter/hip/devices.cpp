// Queries the HIP runtime and its devices.
#include "adapter/amd.hpp"
#include "adapter/hip/vendor.hpp"

namespace candor::adapter::hip {
namespace {

constexpr int per_major = 10'000'000;
constexpr int per_minor = 100'000;

int runtime_version() {
  int version = 0;
  hipRuntimeGetVersion(&version);
  return version;
}

const char* runtime_name() {
  const int version = runtime_version();
  return intern("HIP " + std::to_string(version / per_major) + "." + std::to_string(version % per_major / per_minor));
}

/// `managed_memory` tells only whether shared memory can move to the GPU: without HMM in Linux, it is pinned host
/// memory. Atomics on such memory need PCIe atomics, which many desktops and virtual machines lack.
uint32_t features_of(const Properties& device) {
  const auto given = [](int has, uint32_t feature) { return has ? feature : 0; };
  return CANDOR_FEATURE_FP16 | CANDOR_FEATURE_FP64 | CANDOR_FEATURE_ATOMIC64 | CANDOR_FEATURE_PROFILING |
         CANDOR_FEATURE_FREE_MEMORY | CANDOR_FEATURE_USM_DEVICE | CANDOR_FEATURE_USM_HOST |
         CANDOR_FEATURE_HOST_COPIES_BLOCK | CANDOR_FEATURE_USM_SHARED | CANDOR_FEATURE_SHARED_USM_BLOCKS |
         CANDOR_FEATURE_NO_ATOMICS_ON_HOST_USM |
         given(device.concurrent_managed_access, CANDOR_FEATURE_USM_ATOMIC_SHARED) |
         given(device.pageable_memory_access, CANDOR_FEATURE_USM_SYSTEM) |
         given(device.ecc_enabled, CANDOR_FEATURE_ERROR_CORRECTION);
}

} // namespace

void start(uint32_t* platform_count) {
  load_driver();
  // Count the devices first, since hipInit gives a misleading error on a machine without a GPU.
  int count = 0;
  hipGetDeviceCount(&count);
  hipInit(0);
  *platform_count = 1;
}

void platform_info(uint32_t, candor_platform_info* info) {
  int count = 0;
  hipGetDeviceCount(&count);
  *info = {"AMD HIP", "Advanced Micro Devices, Inc.", runtime_name(), static_cast<uint32_t>(count)};
}

void device_info(uint32_t, uint32_t ordinal, candor_device_info* info) {
  Properties device{};
  hipGetDeviceProperties(&device, static_cast<int>(ordinal));
  const auto size = [](int value) { return static_cast<uint32_t>(value); };
  // The name reads like "gfx90a:sramecc+:xnack-". A code object that names neither feature runs with any setting of
  // them.
  const std::string processor(device.gcn_arch_name, std::strcspn(device.gcn_arch_name, ":"));

  *info = {
      .name = intern(*device.name ? device.name : processor),
      .vendor = "Advanced Micro Devices, Inc.",
      .version = intern(device.gcn_arch_name),
      .driver_version = runtime_name(),
      .target_family = CANDOR_TARGET_AMDGCN,
      .target_processor = intern(processor),
      .target_features = runtime_version() < 6 * per_major ? "code-object-v4" : "",
      .no_kernels = why_no_amd_kernels(processor),
      .pci_address = pci_address_of(device.pci_domain_id, device.pci_bus_id, device.pci_device_id),
      .native = ordinal,
      .type = CANDOR_DEVICE_GPU,
      .features = features_of(device),
      .capabilities = full_capabilities,
      .vendor_id = 0x1002,
      .compute_units = size(device.multi_processor_count),
      .clock_mhz = size(device.clock_rate) / 1000,
      .vector_bytes = 4,
      .concurrent_streams = 4,
      .sub_group_sizes = {amd_wavefront(processor)},
      .max_group_size = size(device.max_threads_per_block),
      .max_local = {size(device.max_threads_dim[0]), size(device.max_threads_dim[1]), size(device.max_threads_dim[2])},
      .max_groups = {size(device.max_grid_size[0]), size(device.max_grid_size[1]), size(device.max_grid_size[2])},
      .max_axis_items = UINT32_MAX,
      .max_argument_bytes = 4096,
      .local_memory_bytes = device.shared_mem_per_block,
      .global_memory_bytes = device.total_global_mem,
      .max_allocation_bytes = device.total_global_mem,
      .cache_bytes = size(device.l2_cache_size),
      .cache_line_bytes = 64,
      .hardware = {.memory_clock_mhz = size(device.memory_clock_rate) / 1000,
                   .memory_bus_bits = size(device.memory_bus_width)}};
  info->hardware.device_id = pci_device_id_of(info->pci_address);
  Uuid uuid{};
  hipDeviceGetUuid(&uuid, static_cast<Device>(ordinal));
  std::memcpy(info->uuid, &uuid, sizeof uuid);
}

} // namespace candor::adapter::hip
