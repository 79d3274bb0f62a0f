#include "adapter/offload/library.hpp"

#include "adapter/amd.hpp"
#include "diagnostic/settings.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace candor::adapter::offload {
namespace {

struct Listed {
  Platform platform;
  int backend;
  std::vector<Device> devices;
};

/// Only `start` writes to this list.
std::vector<Listed>& platforms() {
  static auto* const all = new std::vector<Listed>;
  return *all;
}

Device host = nullptr;

const char* name_of(int code) {
  switch (code) {
    CANDOR_OFFLOAD_ERRORS(CANDOR_VENDOR_ERROR)
  default: return unnamed_error;
  }
}

template <class T> T get(Device device, int which) {
  T value{};
  olGetDeviceInfo(device, which, sizeof(T), static_cast<void*>(&value));
  return value;
}

/// Queries a property that only some of liboffload's plugins report.
template <class T> T get_or(Device device, int which, T otherwise) {
  T value{};
  return olGetDeviceInfo.unchecked(device, which, sizeof value, &value) ? otherwise : value;
}

template <class Handle> const char* text(const auto& size_of, const auto& read, Handle handle, int which) {
  size_t bytes = 0;
  size_of(handle, which, &bytes);
  std::vector<char> value(bytes + 1);
  read(handle, which, bytes, value.data());
  return intern(value.data());
}

const char* text(Device device, int which) { return text(olGetDeviceInfoSize, olGetDeviceInfo, device, which); }

const char* text(Platform platform, int which) {
  return text(olGetPlatformInfoSize, olGetPlatformInfo, platform, which);
}

void list(Device device) {
  auto* platform = get<Platform>(device, device_platform);
  int backend = 0;
  olGetPlatformInfo(platform, platform_backend, sizeof backend, &backend);
  if (backend == backend_host) { // The host device has no queues, and runs no kernels.
    host = device;
    return;
  }
  if (std::ranges::count(platforms(), platform, &Listed::platform) == 0) platforms().push_back({platform, backend, {}});
  std::ranges::find(platforms(), platform, &Listed::platform)->devices.push_back(device);
}

/// liboffload does not report a GPU's architecture or its work-group limits, so these values suit all GPUs of a vendor.
void describe_target(int backend, Device device, candor_device_info& info) {
  if (backend == backend_cuda) {
    info.target_family = CANDOR_TARGET_PTX;
    info.target_processor = "sm_70"; // The driver compiles this for any later GPU.
    info.target_features = "+ptx77";
    info.sub_group_sizes[0] = 32;
    info.max_groups[1] = info.max_groups[2] = UINT16_MAX;
  } else if (backend == backend_amdgpu) {
    info.target_family = CANDOR_TARGET_AMDGCN;
    info.target_processor = text(device, device_name);
    info.sub_group_sizes[0] = amd_wavefront(info.target_processor);
    info.max_axis_items = UINT32_MAX;
    info.no_kernels = why_no_amd_kernels(info.target_processor);
    // The plugin waits for the queue in a copy of 1 MiB or more. Atomics on host memory need PCIe atomics.
    info.features |= CANDOR_FEATURE_ALL_COPIES_BLOCK | CANDOR_FEATURE_NO_ATOMICS_ON_HOST_USM;
  } else {
    info.no_kernels = "Candor makes code for liboffload's CUDA and AMD devices only";
  }
}

} // namespace

Error error_for(Result result, const char* call) {
  const int code = result->code;
  const bool unsupported = code == error_unsupported || code == error_unimplemented;
  Error error{unsupported ? CANDOR_ERROR_UNSUPPORTED : CANDOR_ERROR_OTHER, result->details ? result->details : "", code,
              name_of(code), call};
  // The plugins pass most of a driver's errors on as text alone.
  const auto says = [&](const char* words) { return error.detail.find(words) != std::string::npos; };
  if (code == error_resources || says("out of memory")) error.kind = CANDOR_ERROR_OUT_OF_MEMORY;
  if (says("illegal") || says("misaligned") || says("launch failure")) error.kind = CANDOR_ERROR_DEVICE_FAULT;
  return error;
}

void start(uint32_t* platform_count) {
  // The API changes with each release of LLVM, so only this release works.
  const char* file = "libLLVMOffload.so.22.1";
  const VendorLibrary library({file, settings::llvm_folder() + "/lib/" + file});
#define CANDOR_REQUIRE(name, ...) library.require(#name, name);
  CANDOR_OFFLOAD_FUNCTIONS(CANDOR_REQUIRE)
  olInit();

  std::vector<Device> devices;
  olIterateDevices(
      [](Device device, void* all) {
        static_cast<std::vector<Device>*>(all)->push_back(device);
        return true;
      },
      &devices);
  std::ranges::for_each(devices, list);
  *platform_count = platforms().size();
}

Device device_at(uint32_t platform, uint32_t index) { return platforms()[platform].devices[index]; }

bool is_amd(uint32_t platform) { return platforms()[platform].backend == backend_amdgpu; }

Device host_device() { return host; }

void platform_info(uint32_t index, candor_platform_info* info) {
  const auto& [platform, backend, devices] = platforms()[index];
  *info = {text(platform, platform_name), text(platform, platform_vendor), text(platform, platform_version),
           static_cast<uint32_t>(devices.size())};
}

void device_info(uint32_t platform, uint32_t index, candor_device_info* info) {
  const int backend = platforms()[platform].backend;
  Device device = device_at(platform, index);
  const auto local = get<std::array<uint32_t, 3>>(device, device_max_local);
  const auto memory = get<uint64_t>(device, device_global_memory);
  *info = {.name = text(device, device_product),
           .vendor = text(device, device_vendor),
           .version = text(platforms()[platform].platform, platform_version),
           .driver_version = text(device, device_driver),
           .target_family = CANDOR_TARGET_NONE,
           .target_processor = "",
           .target_features = "",
           .type = CANDOR_DEVICE_GPU,
           .features = CANDOR_FEATURE_FP16 | CANDOR_FEATURE_FP64 | CANDOR_FEATURE_ATOMIC64 | CANDOR_FEATURE_USM_DEVICE |
                       CANDOR_FEATURE_USM_HOST | CANDOR_FEATURE_USM_SHARED | CANDOR_FEATURE_HOST_COPIES_BLOCK |
                       CANDOR_FEATURE_NO_KERNEL_LIMITS,
           .capabilities = full_capabilities,
           .vendor_id = get_or<uint32_t>(device, device_vendor_id, 0),
           .compute_units = get<uint32_t>(device, device_compute_units),
           .clock_mhz = get_or<uint32_t>(device, device_clock, 0),
           .vector_bytes = 4,
           .concurrent_streams = 4,
           .sub_group_sizes = {1},
           .max_group_size = get<uint32_t>(device, device_max_group),
           .max_local = {local[0], local[1], local[2]},
           .max_groups = {INT32_MAX, INT32_MAX, INT32_MAX},
           .max_argument_bytes = 4096,
           .argument_alignment = 16, // For more, CUDA expects padding that liboffload omits.
           .local_memory_bytes = get<uint64_t>(device, device_local_memory),
           .global_memory_bytes = memory,
           .max_allocation_bytes = memory,
           .cache_line_bytes = 128};
  describe_target(backend, device, *info);
}

} // namespace candor::adapter::offload
