#include "adapter/opencl/devices.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace candor::adapter::opencl {
namespace {

/// Only `start` writes to this list.
std::vector<Platform>& platforms() {
  static auto* const all = new std::vector<Platform>;
  return *all;
}

/// Queries a property that came after OpenCL 1.2 or with an extension, and so may be missing.
template <class T> T get_or(Device device, int which, T otherwise) {
  T value{};
  return clGetDeviceInfo.unchecked(device, which, sizeof value, &value, nullptr) == 0 ? value : otherwise;
}

std::string text_or_none(Device device, int which) {
  size_t bytes = 0;
  return clGetDeviceInfo.unchecked(device, which, 0, nullptr, &bytes) == 0 ? get_text(clGetDeviceInfo, device, which)
                                                                           : "";
}

bool has_extension(Device device, const std::string& name) {
  return (" " + get_text(clGetDeviceInfo, device, device_extensions) + " ").find(" " + name + " ") != std::string::npos;
}

uint32_t given(Flags has, uint32_t feature) { return has ? feature : 0; }

uint32_t memory_features(Device device) {
  if (has_intel_usm(device)) {
    const auto can = [&](int kind, int what) { return get_or<Flags>(device, kind, 0) & what; };
    return given(can(device_own_usm, usm_access), CANDOR_FEATURE_USM_DEVICE) |
           given(can(device_host_usm, usm_access), CANDOR_FEATURE_USM_HOST) |
           given(can(device_shared_usm, usm_access), CANDOR_FEATURE_USM_SHARED) |
           given(can(device_system_usm, usm_access), CANDOR_FEATURE_USM_SYSTEM) |
           given(!can(device_host_usm, usm_atomics), CANDOR_FEATURE_NO_ATOMICS_ON_HOST_USM) |
           given(can(device_host_usm, usm_concurrent_atomics), CANDOR_FEATURE_USM_ATOMIC_HOST) |
           given(can(device_shared_usm, usm_concurrent_atomics), CANDOR_FEATURE_USM_ATOMIC_SHARED);
  }
  // The host may access coarse-grained SVM only while it is mapped, so that can serve only as device memory.
  const Flags svm = svm_capabilities(device);
  return given(svm & svm_coarse, CANDOR_FEATURE_USM_DEVICE) |
         given(svm & svm_fine, CANDOR_FEATURE_USM_HOST | CANDOR_FEATURE_USM_SHARED) |
         given(svm & svm_system, CANDOR_FEATURE_USM_SYSTEM) |
         given(~svm & svm_atomics, CANDOR_FEATURE_NO_ATOMICS_ON_HOST_USM) |
         given(svm & svm_atomics, CANDOR_FEATURE_USM_ATOMIC_HOST | CANDOR_FEATURE_USM_ATOMIC_SHARED);
}

uint32_t features_of(Device device) {
  const bool atomic64 =
      has_extension(device, "cl_khr_int64_base_atomics") && has_extension(device, "cl_khr_int64_extended_atomics");
  const bool corrects = get<unsigned>(clGetDeviceInfo, device, device_error_correction_support);
  // Intel's driver for GPUs copies ordinary host memory on the calling thread: see docs/backends.md.
  const bool is_gpu = get<Flags>(clGetDeviceInfo, device, device_type) & device_type_gpu;
  return CANDOR_FEATURE_PROFILING | memory_features(device) | (is_gpu ? CANDOR_FEATURE_HOST_COPIES_BLOCK : 0) |
         (has_extension(device, "cl_khr_fp16") ? CANDOR_FEATURE_FP16 : 0) |
         (has_extension(device, "cl_khr_fp64") ? CANDOR_FEATURE_FP64 : 0) | (atomic64 ? CANDOR_FEATURE_ATOMIC64 : 0) |
         (corrects ? CANDOR_FEATURE_ERROR_CORRECTION : 0);
}

/// Returns the minor number of the newest SPIR-V 1.x that the driver lists, or -1.
int newest_spirv(Device device) {
  const std::string listed = text_or_none(device, device_il_version);
  int minor = 9;
  while (minor >= 0 && listed.find("SPIR-V_1." + std::to_string(minor)) == std::string::npos) --minor;
  return minor;
}

uint32_t fp_traits(Device device, int which) {
  const auto flags = get_or<Flags>(device, which, 0);
  // The traits of IEEE 754 have the same values in OpenCL.
  return (flags & ieee_754) | given(flags & fp_soft_float, CANDOR_FP_SOFT_FLOAT) |
         given(flags & fp_correctly_rounded_divide_sqrt, CANDOR_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
}

uint32_t atomic_traits(Device device, int which) {
  // The query came with OpenCL 3.0. Before it, the version says what a device has.
  const std::string version = get_text(clGetDeviceInfo, device, device_version);
  if (version.starts_with("OpenCL 2.")) return all_atomic_traits;
  if (version.starts_with("OpenCL 1.")) return which == device_atomic_fence_capabilities ? CANDOR_ATOMIC_ACQ_REL : 0;
  const auto flags = get_or<Flags>(device, which, 0);
  return given(flags & atomic_order_acq_rel, CANDOR_ATOMIC_ACQ_REL) |
         given(flags & atomic_order_seq_cst, CANDOR_ATOMIC_SEQ_CST) |
         given(flags & atomic_scope_device, CANDOR_ATOMIC_DEVICE_SCOPE) |
         given(flags & atomic_scope_all_devices, CANDOR_ATOMIC_SYSTEM_SCOPE);
}

candor_capabilities capabilities_of(Device device) {
  return {fp_traits(device, device_half_fp_config), fp_traits(device, device_single_fp_config),
          fp_traits(device, device_double_fp_config), atomic_traits(device, device_atomic_memory_capabilities),
          atomic_traits(device, device_atomic_fence_capabilities)};
}

const char* why_no_kernels(Device device, uint32_t features) {
  if (const int minor = newest_spirv(device); minor < 2)
    return minor < 0 ? "its OpenCL driver takes no SPIR-V" : "its OpenCL driver takes no SPIR-V 1.2";
  if (get<unsigned>(clGetDeviceInfo, device, device_address_bits) != 64) return "its pointers do not have 64 bits";
  if (!get_or<unsigned>(device, device_generic_address_space, 1))
    return "its OpenCL driver has no generic address space";
  if (!(features & CANDOR_FEATURE_USM_HOST)) return "its OpenCL driver has neither Intel's USM nor fine-grained SVM";
  return nullptr;
}

/// Sub-groups need a driver that can fix their size, and that has a shuffle. Otherwise each work-item is a sub-group of
/// its own.
std::vector<size_t> sub_group_sizes(Device device) {
  // PoCL lists both extensions, but implements a shuffle with two barriers of the whole work-group.
  if (is_pocl(device) || !has_extension(device, "cl_intel_required_subgroup_size") ||
      !has_extension(device, "cl_intel_subgroups"))
    return {1};
  std::vector<size_t> sizes = get_list<size_t>(clGetDeviceInfo, device, device_sub_group_sizes);
  std::erase_if(sizes, [](size_t size) { return !std::has_single_bit(size) || size > 64; });
  std::ranges::sort(sizes);
  return sizes;
}

candor_hardware hardware_of(Device device) {
  if (!has_extension(device, "cl_intel_device_attribute_query")) return {};
  const auto number = [&](int which) { return get_or<uint32_t>(device, which, 0); };
  return {.version = number(device_ip_version),
          .device_id = number(device_pci_id),
          .slices = number(device_slices),
          .subslices_per_slice = number(device_subslices_per_slice),
          .units_per_subslice = number(device_units_per_subslice),
          .threads_per_unit = number(device_threads_per_unit)};
}

} // namespace

bool has_priorities(Device device) { return has_extension(device, "cl_khr_priority_hints"); }

bool is_pocl(Device device) {
  return get_text(clGetDeviceInfo, device, device_version).find("PoCL") != std::string::npos;
}

bool has_intel_usm(Device device) { return has_extension(device, "cl_intel_unified_shared_memory"); }

Flags svm_capabilities(Device device) { return get_or<Flags>(device, device_svm_capabilities, 0); }

void start(uint32_t* platform_count) {
  load_library();
  clGetPlatformIDs(0, nullptr, platform_count);
  platforms().resize(*platform_count);
  if (*platform_count != 0) clGetPlatformIDs(*platform_count, platforms().data(), nullptr);
}

Platform platform_at(uint32_t platform) { return platforms()[platform]; }

std::vector<Device> devices_of(uint32_t platform) {
  constexpr Flags types = device_type_cpu | device_type_gpu | device_type_accelerator;
  unsigned count = 0;
  const Result result = clGetDeviceIDs.unchecked(platform_at(platform), types, 0, nullptr, &count);
  if (result == error_device_not_found) return {};
  clGetDeviceIDs.check(result);
  std::vector<Device> devices(count);
  if (count != 0) clGetDeviceIDs(platform_at(platform), types, count, devices.data(), nullptr);
  return devices;
}

void platform_info(uint32_t platform, candor_platform_info* info) {
  const auto text = [&](int which) { return intern(get_text(clGetPlatformInfo, platform_at(platform), which)); };
  *info = {text(platform_name),       text(platform_vendor),
           text(platform_version),    static_cast<uint32_t>(devices_of(platform).size()),
           text(platform_extensions), as_native(platform_at(platform))};
}

void device_info(uint32_t platform, uint32_t index, candor_device_info* info) {
  Device device = devices_of(platform).at(index);
  const auto text = [&](int which) { return intern(get_text(clGetDeviceInfo, device, which)); };
  const auto number = [&](int which) { return get<unsigned>(clGetDeviceInfo, device, which); };
  const auto size = [&](int which) { return get<uint64_t>(clGetDeviceInfo, device, which); };
  const Flags type = size(device_type);
  const uint32_t features = features_of(device);
  const std::vector<size_t> local = get_list<size_t>(clGetDeviceInfo, device, device_max_work_item_sizes);
  // A launch header counts a group's work-items in 16 bits, and a group may be launched as one row.
  const auto most = static_cast<uint32_t>(std::min<size_t>({size(device_max_work_group_size), local.at(0), 1 << 15}));
  const auto extent = [&](int axis) { return static_cast<uint32_t>(std::min<size_t>(local.at(axis), most)); };

  *info = {.name = text(device_name),
           .vendor = text(device_vendor),
           .version = text(device_version),
           .driver_version = text(driver_version),
           .target_family = CANDOR_TARGET_SPIRV,
           .target_processor = newest_spirv(device) < 4 ? "v1.2" : "v1.4",
           .target_features = "",
           .no_kernels = why_no_kernels(device, features),
           .extensions = text(device_extensions),
           .built_in_kernels = text(device_built_in_kernels),
           .native = as_native(device),
           .type = type & device_type_gpu   ? CANDOR_DEVICE_GPU
                   : type & device_type_cpu ? CANDOR_DEVICE_CPU
                                            : CANDOR_DEVICE_ACCELERATOR,
           .features = features,
           .capabilities = capabilities_of(device),
           .vendor_id = number(device_vendor_id),
           .compute_units = number(device_max_compute_units),
           .clock_mhz = number(device_max_clock_frequency),
           .vector_bytes = number(device_preferred_vector_width_float) * 4,
           .concurrent_streams = type & device_type_cpu ? 1U : 4U,
           .max_group_size = most,
           .max_local = {extent(0), extent(1), extent(2)},
           .max_groups = {INT32_MAX, INT32_MAX, INT32_MAX},
           .max_argument_bytes = size(device_max_parameter_size),
           .argument_alignment = 8,
           .local_memory_bytes = size(device_local_mem_size),
           .global_memory_bytes = size(device_global_mem_size),
           .max_allocation_bytes = size(device_max_mem_alloc_size),
           .cache_bytes = size(device_global_mem_cache_size),
           .cache_line_bytes = number(device_global_mem_cacheline_size)};
  if (type & device_type_gpu) info->hardware = hardware_of(device);
  if (has_extension(device, "cl_khr_device_uuid"))
    std::ranges::copy(get<std::array<uint8_t, sizeof info->uuid>>(clGetDeviceInfo, device, device_uuid), info->uuid);
  if (has_extension(device, "cl_khr_pci_bus_info")) {
    const auto address = get<std::array<unsigned, 4>>(clGetDeviceInfo, device, device_pci_address);
    info->pci_address = pci_address_of(address[0], address[1], address[2]);
  }
  std::ranges::copy(sub_group_sizes(device), info->sub_group_sizes);
}

} // namespace candor::adapter::opencl
