#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/* Candor shares no memory between processes, so these fail with `not-supported`: see DPCTLIPCMem_Available. */
int DPCTLIPCMem_GetHandle(DPCTLSyclUSMRef, DPCTLSyclContextRef, char**, size_t*);
__dpctl_give DPCTLSyclUSMRef DPCTLIPCMem_OpenHandle(const char*, size_t, DPCTLSyclContextRef, DPCTLSyclDeviceRef);
void DPCTLIPCMem_CloseHandle(DPCTLSyclUSMRef, DPCTLSyclContextRef);
void DPCTLIPCMem_FreeHandleData(char*);

DPCTL_C_EXTERN_C_END
