#include "c_api/values.hpp"

using namespace candor::c_api;

namespace {

namespace about = sycl::info::device;
using sycl::ext::oneapi::experimental::source_language;
using sycl::info::partition_property;

template <class Descriptor> auto ask(DPCTLSyclDeviceRef device) { return get(device).get_info<Descriptor>(); }

template <int Dimensions> size_t* item_sizes(DPCTLSyclDeviceRef device) {
  const sycl::range<Dimensions> sizes = ask<about::max_work_item_sizes<Dimensions>>(device);
  auto* array = new size_t[Dimensions];
  for (int d = 0; d < Dimensions; ++d) array[d] = sizes[d];
  return array;
}

bool has(const sycl::device& device, DPCTLSyclAspectType wanted) {
#define CANDOR_ASK(name)                                                                                               \
  if (wanted == DPCTLSyclAspectType::name) return device.has(sycl::aspect::name);
  CANDOR_STANDARD_ASPECTS(CANDOR_ASK)
#undef CANDOR_ASK
  return false;
}

/// No device has images.
size_t image_limit(DPCTLSyclDeviceRef device) { return get(device), 0; }

[[noreturn]] void lacks(DPCTLSyclDeviceRef device, std::string_view what) {
  refuse(Report(Code::not_supported, "{} has no {}", candor::device_id(get(device)), what));
}

} // namespace

DPCTLSyclDeviceRef DPCTLDevice_Create() { ANSWER(give(sycl::device())); }

DPCTLSyclDeviceRef DPCTLDevice_CreateFromSelector(DPCTLSyclDeviceSelectorRef selector) {
  ANSWER(give(select(selector)));
}

DPCTLSyclDeviceRef DPCTLDevice_Copy(DPCTLSyclDeviceRef device) { ANSWER(give(get(device))); }

void DPCTLDevice_Delete(DPCTLSyclDeviceRef device) { ANSWER(destroy(device)); }

bool DPCTLDevice_AreEq(DPCTLSyclDeviceRef first, DPCTLSyclDeviceRef second) { ANSWER(get(first) == get(second)); }

size_t DPCTLDevice_Hash(DPCTLSyclDeviceRef device) { ANSWER(std::hash<sycl::device>()(get(device))); }

bool DPCTLDevice_IsAccelerator(DPCTLSyclDeviceRef device) { ANSWER(get(device).is_accelerator()); }

bool DPCTLDevice_IsCPU(DPCTLSyclDeviceRef device) { ANSWER(get(device).is_cpu()); }

bool DPCTLDevice_IsGPU(DPCTLSyclDeviceRef device) { ANSWER(get(device).is_gpu()); }

bool DPCTLDevice_HasAspect(DPCTLSyclDeviceRef device, DPCTLSyclAspectType aspect) { ANSWER(has(get(device), aspect)); }

bool DPCTLDevice_CanCompileSPIRV(DPCTLSyclDeviceRef device) {
  ANSWER(get(device).ext_oneapi_can_build(source_language::spirv));
}

bool DPCTLDevice_CanCompileOpenCL(DPCTLSyclDeviceRef device) {
  ANSWER(get(device).ext_oneapi_can_build(source_language::opencl));
}

bool DPCTLDevice_CanCompileSYCL(DPCTLSyclDeviceRef device) {
  ANSWER(get(device).ext_oneapi_can_build(source_language::sycl));
}

DPCTLSyclBackendType DPCTLDevice_GetBackend(DPCTLSyclDeviceRef device) { ANSWER(to_c(get(device).get_backend())); }

DPCTLSyclPlatformRef DPCTLDevice_GetPlatform(DPCTLSyclDeviceRef device) { ANSWER(give(get(device).get_platform())); }

const char* DPCTLDevice_GetName(DPCTLSyclDeviceRef device) { ANSWER(give_text(ask<about::name>(device))); }

const char* DPCTLDevice_GetVendor(DPCTLSyclDeviceRef device) { ANSWER(give_text(ask<about::vendor>(device))); }

const char* DPCTLDevice_GetVersion(DPCTLSyclDeviceRef device) { ANSWER(give_text(ask<about::version>(device))); }

const char* DPCTLDevice_GetDriverVersion(DPCTLSyclDeviceRef device) {
  ANSWER(give_text(ask<about::driver_version>(device)));
}

const char* DPCTLDevice_GetBackendVersion(DPCTLSyclDeviceRef device) {
  ANSWER(give_text(ask<about::backend_version>(device)));
}

bool DPCTLDevice_IsAvailable(DPCTLSyclDeviceRef device) { ANSWER(ask<about::is_available>(device)); }

bool DPCTLDevice_GetErrorCorrectionSupport(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::error_correction_support>(device));
}

uint32_t DPCTLDevice_GetMaxComputeUnits(DPCTLSyclDeviceRef device) { ANSWER(ask<about::max_compute_units>(device)); }

uint32_t DPCTLDevice_GetMaxWorkItemDims(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::max_work_item_dimensions>(device));
}

uint32_t DPCTLDevice_GetMaxNumSubGroups(DPCTLSyclDeviceRef device) { ANSWER(ask<about::max_num_sub_groups>(device)); }

uint32_t DPCTLDevice_GetPartitionMaxSubDevices(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::partition_max_sub_devices>(device));
}

uint32_t DPCTLDevice_GetGlobalMemCacheLineSize(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::global_mem_cache_line_size>(device));
}

uint32_t DPCTLDevice_GetMaxClockFrequency(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::max_clock_frequency>(device));
}

uint32_t DPCTLDevice_GetVendorId(DPCTLSyclDeviceRef device) { ANSWER(ask<about::vendor_id>(device)); }

uint32_t DPCTLDevice_GetAddressBits(DPCTLSyclDeviceRef device) { ANSWER(ask<about::address_bits>(device)); }

uint32_t DPCTLDevice_GetMemBaseAddrAlign(DPCTLSyclDeviceRef device) { ANSWER(ask<about::mem_base_addr_align>(device)); }

uint32_t DPCTLDevice_GetPreferredVectorWidthChar(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::preferred_vector_width_char>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthShort(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::preferred_vector_width_short>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthInt(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::preferred_vector_width_int>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthLong(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::preferred_vector_width_long>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthFloat(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::preferred_vector_width_float>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthDouble(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::preferred_vector_width_double>(device));
}

uint32_t DPCTLDevice_GetPreferredVectorWidthHalf(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::preferred_vector_width_half>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthChar(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::native_vector_width_char>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthShort(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::native_vector_width_short>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthInt(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::native_vector_width_int>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthLong(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::native_vector_width_long>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthFloat(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::native_vector_width_float>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthDouble(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::native_vector_width_double>(device));
}

uint32_t DPCTLDevice_GetNativeVectorWidthHalf(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::native_vector_width_half>(device));
}

uint64_t DPCTLDevice_GetGlobalMemSize(DPCTLSyclDeviceRef device) { ANSWER(ask<about::global_mem_size>(device)); }

uint64_t DPCTLDevice_GetLocalMemSize(DPCTLSyclDeviceRef device) { ANSWER(ask<about::local_mem_size>(device)); }

uint64_t DPCTLDevice_GetMaxMemAllocSize(DPCTLSyclDeviceRef device) { ANSWER(ask<about::max_mem_alloc_size>(device)); }

uint64_t DPCTLDevice_GetGlobalMemCacheSize(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::global_mem_cache_size>(device));
}

size_t DPCTLDevice_GetMaxWorkGroupSize(DPCTLSyclDeviceRef device) { ANSWER(ask<about::max_work_group_size>(device)); }

size_t DPCTLDevice_GetProfilingTimerResolution(DPCTLSyclDeviceRef device) {
  ANSWER(ask<about::profiling_timer_resolution>(device));
}

size_t DPCTLDevice_GetMaxParameterSize(DPCTLSyclDeviceRef device) { ANSWER(ask<about::max_parameter_size>(device)); }

DPCTLSyclDeviceType DPCTLDevice_GetDeviceType(DPCTLSyclDeviceRef device) {
  ANSWER(to_c(ask<about::device_type>(device)));
}

DPCTLGlobalMemCacheType DPCTLDevice_GetGlobalMemCacheType(DPCTLSyclDeviceRef device) {
  ANSWER(to_c(ask<about::global_mem_cache_type>(device)));
}

DPCTLLocalMemType DPCTLDevice_GetLocalMemType(DPCTLSyclDeviceRef device) {
  ANSWER(to_c(ask<about::local_mem_type>(device)));
}

DPCTLPartitionPropertyType DPCTLDevice_GetPartitionTypeProperty(DPCTLSyclDeviceRef device) {
  ANSWER(to_c(ask<about::partition_type_property>(device)));
}

DPCTLPartitionAffinityDomainType DPCTLDevice_GetPartitionTypeAffinityDomain(DPCTLSyclDeviceRef device) {
  ANSWER(to_c(ask<about::partition_type_affinity_domain>(device)));
}

size_t* DPCTLDevice_GetMaxWorkItemSizes1d(DPCTLSyclDeviceRef device) { ANSWER(item_sizes<1>(device)); }

size_t* DPCTLDevice_GetMaxWorkItemSizes2d(DPCTLSyclDeviceRef device) { ANSWER(item_sizes<2>(device)); }

size_t* DPCTLDevice_GetMaxWorkItemSizes3d(DPCTLSyclDeviceRef device) { ANSWER(item_sizes<3>(device)); }

size_t* DPCTLDevice_GetSubGroupSizes(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<size_t>(cleared(length), ask<about::sub_group_sizes>(device)));
}

int* DPCTLDevice_GetHalfFPConfig(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<int>(cleared(length), ask<about::half_fp_config>(device)));
}

int* DPCTLDevice_GetSingleFPConfig(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<int>(cleared(length), ask<about::single_fp_config>(device)));
}

int* DPCTLDevice_GetDoubleFPConfig(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<int>(cleared(length), ask<about::double_fp_config>(device)));
}

int* DPCTLDevice_GetPartitionProperties(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<int>(cleared(length), ask<about::partition_properties>(device)));
}

int* DPCTLDevice_GetPartitionAffinityDomains(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<int>(cleared(length), ask<about::partition_affinity_domains>(device)));
}

int* DPCTLDevice_GetAtomicMemoryOrderCapabilities(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<int>(cleared(length), ask<about::atomic_memory_order_capabilities>(device)));
}

int* DPCTLDevice_GetAtomicFenceOrderCapabilities(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<int>(cleared(length), ask<about::atomic_fence_order_capabilities>(device)));
}

int* DPCTLDevice_GetAtomicMemoryScopeCapabilities(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<int>(cleared(length), ask<about::atomic_memory_scope_capabilities>(device)));
}

int* DPCTLDevice_GetAtomicFenceScopeCapabilities(DPCTLSyclDeviceRef device, size_t* length) {
  ANSWER(give_array<int>(cleared(length), ask<about::atomic_fence_scope_capabilities>(device)));
}

uint32_t DPCTLDevice_GetMaxReadImageArgs(DPCTLSyclDeviceRef device) { ANSWER(image_limit(device)); }

uint32_t DPCTLDevice_GetMaxWriteImageArgs(DPCTLSyclDeviceRef device) { ANSWER(image_limit(device)); }

uint32_t DPCTLDevice_GetMaxSamplers(DPCTLSyclDeviceRef device) { ANSWER(image_limit(device)); }

size_t DPCTLDevice_GetImage2dMaxWidth(DPCTLSyclDeviceRef device) { ANSWER(image_limit(device)); }

size_t DPCTLDevice_GetImage2dMaxHeight(DPCTLSyclDeviceRef device) { ANSWER(image_limit(device)); }

size_t DPCTLDevice_GetImage3dMaxWidth(DPCTLSyclDeviceRef device) { ANSWER(image_limit(device)); }

size_t DPCTLDevice_GetImage3dMaxHeight(DPCTLSyclDeviceRef device) { ANSWER(image_limit(device)); }

size_t DPCTLDevice_GetImage3dMaxDepth(DPCTLSyclDeviceRef device) { ANSWER(image_limit(device)); }

size_t DPCTLDevice_GetImageMaxBufferSize(DPCTLSyclDeviceRef device) { ANSWER(image_limit(device)); }

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesEqually(DPCTLSyclDeviceRef device, size_t count) {
  ANSWER(give(get(device).create_sub_devices<partition_property::partition_equally>(count)));
}

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByCounts(DPCTLSyclDeviceRef device, size_t* counts, size_t length) {
  return guarded(__func__, [&] {
    const std::span all = array_of(counts, length, "counts");
    return give(
        get(device).create_sub_devices<partition_property::partition_by_counts>(std::vector(all.begin(), all.end())));
  });
}

DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByAffinity(DPCTLSyclDeviceRef device,
                                                            DPCTLPartitionAffinityDomainType domain) {
  ANSWER(give(get(device).create_sub_devices<partition_property::partition_by_affinity_domain>(
      static_cast<sycl::info::partition_affinity_domain>(domain - 1))));
}

DPCTLSyclDeviceRef DPCTLDevice_GetParentDevice(DPCTLSyclDeviceRef device) {
  ANSWER(give(ask<about::parent_device>(device)));
}

DPCTLSyclDeviceRef DPCTLDevice_GetCompositeDevice(DPCTLSyclDeviceRef device) {
  ANSWER(lacks(device, "composite device"), nullptr);
}

DPCTLDeviceVectorRef DPCTLDevice_GetComponentDevices(DPCTLSyclDeviceRef device) {
  ANSWER(get(device), give(std::vector<sycl::device>()));
}

bool DPCTLDevice_CanAccessPeer(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer, DPCTLPeerAccessType kind) {
  ANSWER(get(device).ext_oneapi_can_access_peer(get(peer), static_cast<sycl::ext::oneapi::peer_access>(kind), {}));
}

void DPCTLDevice_EnablePeerAccess(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer) {
  ANSWER(get(device).ext_oneapi_enable_peer_access(get(peer), {}));
}

void DPCTLDevice_DisablePeerAccess(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer) {
  ANSWER(get(device).ext_oneapi_disable_peer_access(get(peer), {}));
}
