#pragma once

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_device_manager.h"
#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/* `handler` may be null. No property applies to a context. */
__dpctl_give DPCTLSyclContextRef DPCTLContext_Create(DPCTLSyclDeviceRef device, error_handler_callback* handler, int);
__dpctl_give DPCTLSyclContextRef DPCTLContext_CreateFromDevices(DPCTLDeviceVectorRef devices,
                                                                error_handler_callback* handler, int);

__dpctl_give DPCTLSyclContextRef DPCTLContext_Copy(DPCTLSyclContextRef context);
void DPCTLContext_Delete(__dpctl_take DPCTLSyclContextRef context);
bool DPCTLContext_AreEq(DPCTLSyclContextRef first, DPCTLSyclContextRef second);
size_t DPCTLContext_Hash(DPCTLSyclContextRef context);
size_t DPCTLContext_DeviceCount(DPCTLSyclContextRef context);
__dpctl_give DPCTLDeviceVectorRef DPCTLContext_GetDevices(DPCTLSyclContextRef context);
DPCTLSyclBackendType DPCTLContext_GetBackend(DPCTLSyclContextRef context);
__dpctl_give DPCTLSyclPlatformRef DPCTLContext_GetPlatform(DPCTLSyclContextRef context);
__dpctl_give int* DPCTLContext_GetAtomicMemoryOrderCapabilities(DPCTLSyclContextRef context, size_t* length);
__dpctl_give int* DPCTLContext_GetAtomicFenceOrderCapabilities(DPCTLSyclContextRef context, size_t* length);
__dpctl_give int* DPCTLContext_GetAtomicMemoryScopeCapabilities(DPCTLSyclContextRef context, size_t* length);
__dpctl_give int* DPCTLContext_GetAtomicFenceScopeCapabilities(DPCTLSyclContextRef context, size_t* length);

DPCTL_C_EXTERN_C_END
