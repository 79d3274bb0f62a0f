#pragma once

#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_platform_manager.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

__dpctl_give DPCTLSyclPlatformRef DPCTLPlatform_Create(void);
__dpctl_give DPCTLSyclPlatformRef DPCTLPlatform_CreateFromSelector(DPCTLSyclDeviceSelectorRef selector);
__dpctl_give DPCTLPlatformVectorRef DPCTLPlatform_GetPlatforms(void);
__dpctl_give DPCTLSyclPlatformRef DPCTLPlatform_Copy(DPCTLSyclPlatformRef platform);
void DPCTLPlatform_Delete(__dpctl_take DPCTLSyclPlatformRef platform);
bool DPCTLPlatform_AreEq(DPCTLSyclPlatformRef first, DPCTLSyclPlatformRef second);
size_t DPCTLPlatform_Hash(DPCTLSyclPlatformRef platform);
DPCTLSyclBackendType DPCTLPlatform_GetBackend(DPCTLSyclPlatformRef platform);
__dpctl_give const char* DPCTLPlatform_GetName(DPCTLSyclPlatformRef platform);
__dpctl_give const char* DPCTLPlatform_GetVendor(DPCTLSyclPlatformRef platform);
__dpctl_give const char* DPCTLPlatform_GetVersion(DPCTLSyclPlatformRef platform);
__dpctl_give DPCTLSyclContextRef DPCTLPlatform_GetDefaultContext(DPCTLSyclPlatformRef platform);
__dpctl_give DPCTLDeviceVectorRef DPCTLPlatform_GetDevices(DPCTLSyclPlatformRef platform, DPCTLSyclDeviceType type);
__dpctl_give DPCTLDeviceVectorRef DPCTLPlatform_GetCompositeDevices(DPCTLSyclPlatformRef platform);

DPCTL_C_EXTERN_C_END
