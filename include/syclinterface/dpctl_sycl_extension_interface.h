#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

typedef struct RawWorkGroupMemoryTy {
  size_t nbytes;
} RawWorkGroupMemory;

typedef struct DPCTLOpaqueSyclWorkGroupMemory* DPCTLSyclWorkGroupMemoryRef;
typedef struct DPCTLOpaqueSyclRawKernelArg* DPCTLSyclRawKernelArgRef;

__dpctl_give DPCTLSyclWorkGroupMemoryRef DPCTLWorkGroupMemory_Create(size_t bytes);
void DPCTLWorkGroupMemory_Delete(__dpctl_take DPCTLSyclWorkGroupMemoryRef memory);

/* It copies the bytes. */
__dpctl_give DPCTLSyclRawKernelArgRef DPCTLRawKernelArg_Create(void* bytes, size_t count);

void DPCTLRawKernelArg_Delete(__dpctl_take DPCTLSyclRawKernelArgRef argument);
bool DPCTLWorkGroupMemory_Available(void);
bool DPCTLRawKernelArg_Available(void);
bool DPCTLIPCMem_Available(void);

DPCTL_C_EXTERN_C_END
