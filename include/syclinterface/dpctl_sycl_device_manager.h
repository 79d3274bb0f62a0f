#pragma once

#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"
#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Device)

/* A mask is backends and device types, or-ed together. Without either kind, it admits all of that kind. Devices that
 * cannot run kernels are left out. */
__dpctl_give DPCTLDeviceVectorRef DPCTLDeviceMgr_GetDevices(int mask);
size_t DPCTLDeviceMgr_GetNumDevices(int mask);
int DPCTLDeviceMgr_GetPositionInDevices(DPCTLSyclDeviceRef device, int mask);

/* The number in the device's filter string, or -1. */
int64_t DPCTLDeviceMgr_GetRelativeId(DPCTLSyclDeviceRef device);

__dpctl_give DPCTLSyclContextRef DPCTLDeviceMgr_GetCachedContext(DPCTLSyclDeviceRef device);
__dpctl_give const char* DPCTLDeviceMgr_GetDeviceInfoStr(DPCTLSyclDeviceRef device);
void DPCTLDeviceMgr_PrintDeviceInfo(DPCTLSyclDeviceRef device);
__dpctl_give DPCTLDeviceVectorRef DPCTLDeviceMgr_GetCompositeDevices(void);

DPCTL_C_EXTERN_C_END
