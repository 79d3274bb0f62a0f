#include "c_api/values.hpp"

using namespace candor::c_api;

namespace {

namespace descriptors = sycl::info::device;
using sycl::ext::oneapi::experimental::source_language;
using sycl::info::partition_property;

template <class Descriptor> auto query(DPCTLSyclDeviceRef device) { return get(device).get_info<Descriptor>(); }

template <int Dimensions> size_t* item_sizes(DPCTLSyclDeviceRef device) {
  const sycl::range<Dimensions> sizes = query<descriptors::max_work_item_sizes<Dimensions>>(device);
  auto* array = new size_t[Dimensions];
  for (int d = 0; d < Dimensions; ++d) array[d] = sizes[d];
  return array;
}

bool has(const sycl::device& device, DPCTLSyclAspectType wanted) {
#define CANDOR_QUERY_ASPECT(name)                                                                                      \
  if (wanted == DPCTLSyclAspectType::name) return device.has(sycl::aspect::name);
  CANDOR_STANDARD_ASPECTS(CANDOR_QUERY_ASPECT)
#undef CANDOR_QUERY_ASPECT
  return false;
}

/// Validates the handle, and returns 0, since no device has images.
size_t image_limit(DPCTLSyclDeviceRef device) {
  get(device);
  return 0;
}

[[noreturn]] void refuse_missing(DPCTLSyclDeviceRef device, std::string_view what) {
  refuse(Report(Code::not_supported, "{} has no {}", candor::device_id(get(device)), what)
             .fix("ask for it only on a device that has it"));
}

} // namespace

DPCTLSyclDeviceRef DPCTLDevice_Create() { RETURN_GUARDED(new_handle(sycl::device())); }

DPCTLSyclDeviceRef DPCTLDevice_CreateFromSelector(DPCTLSyclDeviceSelectorRef selector) {
  RETURN_GUARDED(new_handle(select(selector)));
}

DPCTLSyclDeviceRef DPCTLDevice_Copy(DPCTLSyclDeviceRef device) { RETURN_GUARDED(new_handle(get(device))); }

void DPCTLDevice_Delete(DPCTLSyclDeviceRef device) { RETURN_GUARDED(destroy(device)); }

bool DPCTLDevice_AreEq(DPCTLSyclDeviceRef first, DPCTLSyclDeviceRef second) {
  RETURN_GUARDED(get(first) == get(second));
}

size_t DPCTLDevice_Hash(DPCTLSyclDeviceRef device) { RETURN_GUARDED(std::hash<sycl::device>()(get(device))); }

bool DPCTLDevice_IsAccelerator(DPCTLSyclDeviceRef device) { RETURN_GUARDED(get(device).is_accelerator()); }

bool DPCTLDevice_IsCPU(DPCTLSyclDeviceRef device) { RETURN_GUARDED(get(device).is_cpu()); }

bool DPCTLDevice_IsGPU(DPCTLSyclDeviceRef device) { RETURN_GUARDED(get(device).is_gpu()); }

bool DPCTLDevice_HasAspect(DPCTLSyclDeviceRef device, DPCTLSyclAspectType aspect) {
  RETURN_GUARDED(has(get(device), aspect));
}

bool DPCTLDevice_CanCompileSPIRV(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(get(device).ext_oneapi_can_build(source_language::spirv));
}

bool DPCTLDevice_CanCompileOpenCL(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(get(device).ext_oneapi_can_build(source_language::opencl));
}

bool DPCTLDevice_CanCompileSYCL(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(get(device).ext_oneapi_can_build(source_language::sycl));
}

DPCTLSyclBackendType DPCTLDevice_GetBackend(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(to_c(get(device).get_backend()));
}

DPCTLSyclPlatformRef DPCTLDevice_GetPlatform(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(new_handle(get(device).get_platform()));
}

const char* DPCTLDevice_GetName(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(new_string(query<descriptors::name>(device)));
}

const char* DPCTLDevice_GetVendor(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(new_string(query<descriptors::vendor>(device)));
}

const char* DPCTLDevice_GetVersion(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(new_string(query<descriptors::version>(device)));
}

const char* DPCTLDevice_GetDriverVersion(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(new_string(query<descriptors::driver_version>(device)));
}

const char* DPCTLDevice_GetBackendVersion(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(new_string(query<descriptors::backend_version>(device)));
}

bool DPCTLDevice_IsAvailable(DPCTLSyclDeviceRef device) { RETURN_GUARDED(query<descriptors::is_available>(device)); }

bool DPCTLDevice_GetErrorCorrectionSupport(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::error_correction_support>(device));
}

uint32_t DPCTLDevice_GetMaxComputeUnits(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::max_compute_units>(device));
}

uint32_t DPCTLDevice_GetMaxWorkItemDims(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::max_work_item_dimensions>(device));
}

uint32_t DPCTLDevice_GetMaxNumSubGroups(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::max_num_sub_groups>(device));
}

uint32_t DPCTLDevice_GetPartitionMaxSubDevices(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::partition_max_sub_devices>(device));
}

uint32_t DPCTLDevice_GetGlobalMemCacheLineSize(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::global_mem_cache_line_size>(device));
}

uint32_t DPCTLDevice_GetMaxClockFrequency(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::max_clock_frequency>(device));
}

uint32_t DPCTLDevice_GetVendorId(DPCTLSyclDeviceRef device) { RETURN_GUARDED(query<descriptors::vendor_id>(device)); }

uint32_t DPCTLDevice_GetAddressBits(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::address_bits>(device));
}

uint32_t DPCTLDevice_GetMemBaseAddrAlign(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::mem_base_addr_align>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthChar(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::preferred_vector_width_char>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthShort(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::preferred_vector_width_short>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthInt(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::preferred_vector_width_int>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthLong(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::preferred_vector_width_long>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthFloat(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::preferred_vector_width_float>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthDouble(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::preferred_vector_width_double>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthHalf(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::preferred_vector_width_half>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthChar(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::native_vector_width_char>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthShort(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::native_vector_width_short>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthInt(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::native_vector_width_int>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthLong(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::native_vector_width_long>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthFloat(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::native_vector_width_float>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthDouble(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::native_vector_width_double>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthHalf(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::native_vector_width_half>(device));
}

uint64_t DPCTLDevice_GetGlobalMemSize(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::global_mem_size>(device));
}

uint64_t DPCTLDevice_GetLocalMemSize(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::local_mem_size>(device));
}

uint64_t DPCTLDevice_GetMaxMemAllocSize(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::max_mem_alloc_size>(device));
}

uint64_t DPCTLDevice_GetGlobalMemCacheSize(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::global_mem_cache_size>(device));
}

size_t DPCTLDevice_GetMaxWorkGroupSize(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::max_work_group_size>(device));
}

size_t DPCTLDevice_GetProfilingTimerResolution(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::profiling_timer_resolution>(device));
}

size_t DPCTLDevice_GetMaxParameterSize(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(query<descriptors::max_parameter_size>(device));
}

DPCTLSyclDeviceType DPCTLDevice_GetDeviceType(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(to_c(query<descriptors::device_type>(device)));
}

DPCTLGlobalMemCacheType DPCTLDevice_GetGlobalMemCacheType(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(to_c(query<descriptors::global_mem_cache_type>(device)));
}

DPCTLLocalMemType DPCTLDevice_GetLocalMemType(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(to_c(query<descriptors::local_mem_type>(device)));
}

DPCTLPartitionPropertyType DPCTLDevice_GetPartitionTypeProperty(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(to_c(query<descriptors::partition_type_property>(device)));
}

DPCTLPartitionAffinityDomainType DPCTLDevice_GetPartitionTypeAffinityDomain(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(to_c(query<descriptors::partition_type_affinity_domain>(device)));
}

size_t* DPCTLDevice_GetMaxWorkItemSizes1d(DPCTLSyclDeviceRef device) { RETURN_GUARDED(item_sizes<1>(device)); }

size_t* DPCTLDevice_GetMaxWorkItemSizes2d(DPCTLSyclDeviceRef device) { RETURN_GUARDED(item_sizes<2>(device)); }

size_t* DPCTLDevice_GetMaxWorkItemSizes3d(DPCTLSyclDeviceRef device) { RETURN_GUARDED(item_sizes<3>(device)); }

size_t* DPCTLDevice_GetSubGroupSizes(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<size_t>(cleared(length), query<descriptors::sub_group_sizes>(device)));
}

int* DPCTLDevice_GetHalfFPConfig(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<int>(cleared(length), query<descriptors::half_fp_config>(device)));
}

int* DPCTLDevice_GetSingleFPConfig(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<int>(cleared(length), query<descriptors::single_fp_config>(device)));
}

int* DPCTLDevice_GetDoubleFPConfig(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<int>(cleared(length), query<descriptors::double_fp_config>(device)));
}

int* DPCTLDevice_GetPartitionProperties(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<int>(cleared(length), query<descriptors::partition_properties>(device)));
}

int* DPCTLDevice_GetPartitionAffinityDomains(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<int>(cleared(length), query<descriptors::partition_affinity_domains>(device)));
}

int* DPCTLDevice_GetAtomicMemoryOrderCapabilities(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<int>(cleared(length), query<descriptors::atomic_memory_order_capabilities>(device)));
}

int* DPCTLDevice_GetAtomicFenceOrderCapabilities(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<int>(cleared(length), query<descriptors::atomic_fence_order_capabilities>(device)));
}

int* DPCTLDevice_GetAtomicMemoryScopeCapabilities(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<int>(cleared(length), query<descriptors::atomic_memory_scope_capabilities>(device)));
}

int* DPCTLDevice_GetAtomicFenceScopeCapabilities(DPCTLSyclDeviceRef device, size_t* length) {
  RETURN_GUARDED(new_array<int>(cleared(length), query<descriptors::atomic_fence_scope_capabilities>(device)));
}

uint32_t DPCTLDevice_GetMaxReadImageArgs(DPCTLSyclDeviceRef device) { RETURN_GUARDED(image_limit(device)); }

uint32_t DPCTLDevice_GetMaxWriteImageArgs(DPCTLSyclDeviceRef device) { RETURN_GUARDED(image_limit(device)); }

uint32_t DPCTLDevice_GetMaxSamplers(DPCTLSyclDeviceRef device) { RETURN_GUARDED(image_limit(device)); }

size_t DPCTLDevice_GetImage2dMaxWidth(DPCTLSyclDeviceRef device) { RETURN_GUARDED(image_limit(device)); }

size_t DPCTLDevice_GetImage2dMaxHeight(DPCTLSyclDeviceRef device) { RETURN_GUARDED(image_limit(device)); }

size_t DPCTLDevice_GetImage3dMaxWidth(DPCTLSyclDeviceRef device) { RETURN_GUARDED(image_limit(device)); }

size_t DPCTLDevice_GetImage3dMaxHeight(DPCTLSyclDeviceRef device) { RETURN_GUARDED(image_limit(device)); }

size_t DPCTLDevice_GetImage3dMaxDepth(DPCTLSyclDeviceRef device) { RETURN_GUARDED(image_limit(device)); }

size_t DPCTLDevice_GetImageMaxBufferSize(DPCTLSyclDeviceRef device) { RETURN_GUARDED(image_limit(device)); }

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesEqually(DPCTLSyclDeviceRef device, size_t count) {
  RETURN_GUARDED(new_handle(get(device).create_sub_devices<partition_property::partition_equally>(count)));
}

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByCounts(DPCTLSyclDeviceRef device, size_t* counts, size_t length) {
  return guarded(__func__, [&] {
    const std::span all = array_of(counts, length, "counts");
    return new_handle(
        get(device).create_sub_devices<partition_property::partition_by_counts>(std::vector(all.begin(), all.end())));
  });
}

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByAffinity(DPCTLSyclDeviceRef device,
                                                            DPCTLPartitionAffinityDomainType domain) {
  RETURN_GUARDED(new_handle(get(device).create_sub_devices<partition_property::partition_by_affinity_domain>(
      static_cast<sycl::info::partition_affinity_domain>(domain - 1))));
}

DPCTLSyclDeviceRef DPCTLDevice_GetParentDevice(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(new_handle(query<descriptors::parent_device>(device)));
}

DPCTLSyclDeviceRef DPCTLDevice_GetCompositeDevice(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(refuse_missing(device, "composite device"), nullptr);
}

DPCTLDeviceVectorRef DPCTLDevice_GetComponentDevices(DPCTLSyclDeviceRef device) {
  RETURN_GUARDED(get(device), new_handle(std::vector<sycl::device>()));
}

bool DPCTLDevice_CanAccessPeer(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer, DPCTLPeerAccessType kind) {
  RETURN_GUARDED(
      get(device).ext_oneapi_can_access_peer(get(peer), static_cast<sycl::ext::oneapi::peer_access>(kind), {}));
}

void DPCTLDevice_EnablePeerAccess(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer) {
  RETURN_GUARDED(get(device).ext_oneapi_enable_peer_access(get(peer), {}));
}

void DPCTLDevice_DisablePeerAccess(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer) {
  RETURN_GUARDED(get(device).ext_oneapi_disable_peer_access(get(peer), {}));
}
