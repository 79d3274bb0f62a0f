#pragma once

#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

typedef struct DPCTLSpecConstTy {
  uint32_t id;
  size_t size;
  const void* value;
} DPCTLSpecConst;

typedef struct DPCTLBuildOptionList* DPCTLBuildOptionListRef;
typedef struct DPCTLKernelNameList* DPCTLKernelNameListRef;
typedef struct DPCTLVirtualHeaderList* DPCTLVirtualHeaderListRef;
typedef struct DPCTLKernelBuildLog* DPCTLKernelBuildLogRef;

/* `options` may be null. */
__dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSpirv(DPCTLSyclContextRef context,
                                                                        DPCTLSyclDeviceRef device, const void* module,
                                                                        size_t bytes, const char* options,
                                                                        size_t constant_count,
                                                                        const DPCTLSpecConst* constants);
__dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromOCLSource(DPCTLSyclContextRef context,
                                                                            DPCTLSyclDeviceRef device,
                                                                            const char* source, const char* options);

/* The lists and the log may be null. */
__dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSYCLSource(
    DPCTLSyclContextRef context, DPCTLSyclDeviceRef device, const char* source, DPCTLVirtualHeaderListRef headers,
    DPCTLKernelNameListRef names, DPCTLBuildOptionListRef options, DPCTLKernelBuildLogRef log);

bool DPCTLKernelBundle_CreateFromSYCLSource_Available(void);
__dpctl_give DPCTLSyclKernelBundleRef DPCTLKernelBundle_Copy(DPCTLSyclKernelBundleRef bundle);
void DPCTLKernelBundle_Delete(__dpctl_take DPCTLSyclKernelBundleRef bundle);
__dpctl_give DPCTLSyclKernelRef DPCTLKernelBundle_GetKernel(DPCTLSyclKernelBundleRef bundle, const char* name);
bool DPCTLKernelBundle_HasKernel(DPCTLSyclKernelBundleRef bundle, const char* name);
__dpctl_give DPCTLSyclKernelRef DPCTLKernelBundle_GetSyclKernel(DPCTLSyclKernelBundleRef bundle, const char* name);
bool DPCTLKernelBundle_HasSyclKernel(DPCTLSyclKernelBundleRef bundle, const char* name);

__dpctl_give DPCTLBuildOptionListRef DPCTLBuildOptionList_Create(void);
void DPCTLBuildOptionList_Delete(__dpctl_take DPCTLBuildOptionListRef list);
void DPCTLBuildOptionList_Append(DPCTLBuildOptionListRef list, const char* option);

__dpctl_give DPCTLKernelNameListRef DPCTLKernelNameList_Create(void);
void DPCTLKernelNameList_Delete(__dpctl_take DPCTLKernelNameListRef list);
void DPCTLKernelNameList_Append(DPCTLKernelNameListRef list, const char* name);

__dpctl_give DPCTLVirtualHeaderListRef DPCTLVirtualHeaderList_Create(void);
void DPCTLVirtualHeaderList_Delete(__dpctl_take DPCTLVirtualHeaderListRef list);
void DPCTLVirtualHeaderList_Append(DPCTLVirtualHeaderListRef list, const char* name, const char* content);

__dpctl_give DPCTLKernelBuildLogRef DPCTLKernelBuildLog_Create(void);
void DPCTLKernelBuildLog_Delete(__dpctl_take DPCTLKernelBuildLogRef log);

/* The text is the log's own. */
const char* DPCTLKernelBuildLog_Get(DPCTLKernelBuildLogRef log);

DPCTL_C_EXTERN_C_END
