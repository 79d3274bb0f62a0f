#pragma once

#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

__dpctl_give DPCTLSyclDeviceRef DPCTLDevice_Create(void);
__dpctl_give DPCTLSyclDeviceRef DPCTLDevice_CreateFromSelector(DPCTLSyclDeviceSelectorRef selector);
__dpctl_give DPCTLSyclDeviceRef DPCTLDevice_Copy(DPCTLSyclDeviceRef device);
void DPCTLDevice_Delete(__dpctl_take DPCTLSyclDeviceRef device);
bool DPCTLDevice_AreEq(DPCTLSyclDeviceRef first, DPCTLSyclDeviceRef second);
size_t DPCTLDevice_Hash(DPCTLSyclDeviceRef device);
bool DPCTLDevice_IsAccelerator(DPCTLSyclDeviceRef device);
bool DPCTLDevice_IsCPU(DPCTLSyclDeviceRef device);
bool DPCTLDevice_IsGPU(DPCTLSyclDeviceRef device);
bool DPCTLDevice_HasAspect(DPCTLSyclDeviceRef device, DPCTLSyclAspectType aspect);
bool DPCTLDevice_CanCompileSPIRV(DPCTLSyclDeviceRef device);
bool DPCTLDevice_CanCompileOpenCL(DPCTLSyclDeviceRef device);
bool DPCTLDevice_CanCompileSYCL(DPCTLSyclDeviceRef device);
DPCTLSyclBackendType DPCTLDevice_GetBackend(DPCTLSyclDeviceRef device);
__dpctl_give DPCTLSyclPlatformRef DPCTLDevice_GetPlatform(DPCTLSyclDeviceRef device);

/* The information descriptors of the same names. */
__dpctl_give const char* DPCTLDevice_GetName(DPCTLSyclDeviceRef device);
__dpctl_give const char* DPCTLDevice_GetVendor(DPCTLSyclDeviceRef device);
__dpctl_give const char* DPCTLDevice_GetVersion(DPCTLSyclDeviceRef device);
__dpctl_give const char* DPCTLDevice_GetDriverVersion(DPCTLSyclDeviceRef device);
__dpctl_give const char* DPCTLDevice_GetBackendVersion(DPCTLSyclDeviceRef device);
bool DPCTLDevice_IsAvailable(DPCTLSyclDeviceRef device);
bool DPCTLDevice_GetErrorCorrectionSupport(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetMaxComputeUnits(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetMaxWorkItemDims(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetMaxNumSubGroups(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetPartitionMaxSubDevices(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetGlobalMemCacheLineSize(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetMaxClockFrequency(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetVendorId(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetAddressBits(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetMemBaseAddrAlign(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetPreferredVectorWidthChar(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetPreferredVectorWidthShort(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetPreferredVectorWidthInt(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetPreferredVectorWidthLong(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetPreferredVectorWidthFloat(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetPreferredVectorWidthDouble(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetPreferredVectorWidthHalf(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetNativeVectorWidthChar(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetNativeVectorWidthShort(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetNativeVectorWidthInt(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetNativeVectorWidthLong(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetNativeVectorWidthFloat(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetNativeVectorWidthDouble(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetNativeVectorWidthHalf(DPCTLSyclDeviceRef device);
uint64_t DPCTLDevice_GetGlobalMemSize(DPCTLSyclDeviceRef device);
uint64_t DPCTLDevice_GetLocalMemSize(DPCTLSyclDeviceRef device);
uint64_t DPCTLDevice_GetMaxMemAllocSize(DPCTLSyclDeviceRef device);
uint64_t DPCTLDevice_GetGlobalMemCacheSize(DPCTLSyclDeviceRef device);
size_t DPCTLDevice_GetMaxWorkGroupSize(DPCTLSyclDeviceRef device);
size_t DPCTLDevice_GetProfilingTimerResolution(DPCTLSyclDeviceRef device);
size_t DPCTLDevice_GetMaxParameterSize(DPCTLSyclDeviceRef device);
DPCTLSyclDeviceType DPCTLDevice_GetDeviceType(DPCTLSyclDeviceRef device);
DPCTLGlobalMemCacheType DPCTLDevice_GetGlobalMemCacheType(DPCTLSyclDeviceRef device);
DPCTLLocalMemType DPCTLDevice_GetLocalMemType(DPCTLSyclDeviceRef device);
DPCTLPartitionPropertyType DPCTLDevice_GetPartitionTypeProperty(DPCTLSyclDeviceRef device);
DPCTLPartitionAffinityDomainType DPCTLDevice_GetPartitionTypeAffinityDomain(DPCTLSyclDeviceRef device);
__dpctl_give size_t* DPCTLDevice_GetMaxWorkItemSizes1d(DPCTLSyclDeviceRef device);
__dpctl_give size_t* DPCTLDevice_GetMaxWorkItemSizes2d(DPCTLSyclDeviceRef device);
__dpctl_give size_t* DPCTLDevice_GetMaxWorkItemSizes3d(DPCTLSyclDeviceRef device);
__dpctl_give size_t* DPCTLDevice_GetSubGroupSizes(DPCTLSyclDeviceRef device, size_t* length);
__dpctl_give int* DPCTLDevice_GetHalfFPConfig(DPCTLSyclDeviceRef device, size_t* length);
__dpctl_give int* DPCTLDevice_GetSingleFPConfig(DPCTLSyclDeviceRef device, size_t* length);
__dpctl_give int* DPCTLDevice_GetDoubleFPConfig(DPCTLSyclDeviceRef device, size_t* length);
__dpctl_give int* DPCTLDevice_GetPartitionProperties(DPCTLSyclDeviceRef device, size_t* length);
__dpctl_give int* DPCTLDevice_GetPartitionAffinityDomains(DPCTLSyclDeviceRef device, size_t* length);
__dpctl_give int* DPCTLDevice_GetAtomicMemoryOrderCapabilities(DPCTLSyclDeviceRef device, size_t* length);
__dpctl_give int* DPCTLDevice_GetAtomicFenceOrderCapabilities(DPCTLSyclDeviceRef device, size_t* length);
__dpctl_give int* DPCTLDevice_GetAtomicMemoryScopeCapabilities(DPCTLSyclDeviceRef device, size_t* length);
__dpctl_give int* DPCTLDevice_GetAtomicFenceScopeCapabilities(DPCTLSyclDeviceRef device, size_t* length);

/* No device has images, so these are 0. */
uint32_t DPCTLDevice_GetMaxReadImageArgs(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetMaxWriteImageArgs(DPCTLSyclDeviceRef device);
uint32_t DPCTLDevice_GetMaxSamplers(DPCTLSyclDeviceRef device);
size_t DPCTLDevice_GetImage2dMaxWidth(DPCTLSyclDeviceRef device);
size_t DPCTLDevice_GetImage2dMaxHeight(DPCTLSyclDeviceRef device);
size_t DPCTLDevice_GetImage3dMaxWidth(DPCTLSyclDeviceRef device);
size_t DPCTLDevice_GetImage3dMaxHeight(DPCTLSyclDeviceRef device);
size_t DPCTLDevice_GetImage3dMaxDepth(DPCTLSyclDeviceRef device);
size_t DPCTLDevice_GetImageMaxBufferSize(DPCTLSyclDeviceRef device);

/* No device has parts, is a part, or has peer access. What would need that fails with `not-supported`. */
__dpctl_give DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesEqually(DPCTLSyclDeviceRef device, size_t count);
__dpctl_give DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByCounts(DPCTLSyclDeviceRef device, size_t* counts,
                                                                       size_t length);
__dpctl_give DPCTLDeviceVectorRef DPCTLDevice_CreateSubDevicesByAffinity(DPCTLSyclDeviceRef device,
                                                                         DPCTLPartitionAffinityDomainType domain);
__dpctl_give DPCTLSyclDeviceRef DPCTLDevice_GetParentDevice(DPCTLSyclDeviceRef device);
__dpctl_give DPCTLSyclDeviceRef DPCTLDevice_GetCompositeDevice(DPCTLSyclDeviceRef device);
__dpctl_give DPCTLDeviceVectorRef DPCTLDevice_GetComponentDevices(DPCTLSyclDeviceRef device);
bool DPCTLDevice_CanAccessPeer(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer, DPCTLPeerAccessType);
void DPCTLDevice_EnablePeerAccess(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer);
void DPCTLDevice_DisablePeerAccess(DPCTLSyclDeviceRef device, DPCTLSyclDeviceRef peer);

DPCTL_C_EXTERN_C_END
