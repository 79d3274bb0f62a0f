#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

__dpctl_give DPCTLSyclKernelRef DPCTLKernel_Copy(DPCTLSyclKernelRef kernel);
void DPCTLKernel_Delete(__dpctl_take DPCTLSyclKernelRef kernel);
size_t DPCTLKernel_GetNumArgs(DPCTLSyclKernelRef kernel);

/* On the device that the kernel was built for. */
size_t DPCTLKernel_GetWorkGroupSize(DPCTLSyclKernelRef kernel);
size_t DPCTLKernel_GetPreferredWorkGroupSizeMultiple(DPCTLSyclKernelRef kernel);
size_t DPCTLKernel_GetPrivateMemSize(DPCTLSyclKernelRef kernel);
uint32_t DPCTLKernel_GetMaxNumSubGroups(DPCTLSyclKernelRef kernel);
uint32_t DPCTLKernel_GetMaxSubGroupSize(DPCTLSyclKernelRef kernel);
uint32_t DPCTLKernel_GetCompileNumSubGroups(DPCTLSyclKernelRef kernel);
uint32_t DPCTLKernel_GetCompileSubGroupSize(DPCTLSyclKernelRef kernel);

DPCTL_C_EXTERN_C_END
