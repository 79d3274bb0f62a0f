#pragma once

#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

__dpctl_give DPCTLSyclUSMRef DPCTLmalloc_shared(size_t bytes, DPCTLSyclQueueRef queue);
__dpctl_give DPCTLSyclUSMRef DPCTLaligned_alloc_shared(size_t alignment, size_t bytes, DPCTLSyclQueueRef queue);
__dpctl_give DPCTLSyclUSMRef DPCTLmalloc_host(size_t bytes, DPCTLSyclQueueRef queue);
__dpctl_give DPCTLSyclUSMRef DPCTLaligned_alloc_host(size_t alignment, size_t bytes, DPCTLSyclQueueRef queue);
__dpctl_give DPCTLSyclUSMRef DPCTLmalloc_device(size_t bytes, DPCTLSyclQueueRef queue);
__dpctl_give DPCTLSyclUSMRef DPCTLaligned_alloc_device(size_t alignment, size_t bytes, DPCTLSyclQueueRef queue);
void DPCTLfree_with_queue(__dpctl_take DPCTLSyclUSMRef memory, DPCTLSyclQueueRef queue);
void DPCTLfree_with_context(__dpctl_take DPCTLSyclUSMRef memory, DPCTLSyclContextRef context);
DPCTLSyclUSMType DPCTLUSM_GetPointerType(DPCTLSyclUSMRef memory, DPCTLSyclContextRef context);
__dpctl_give DPCTLSyclDeviceRef DPCTLUSM_GetPointerDevice(DPCTLSyclUSMRef memory, DPCTLSyclContextRef context);

DPCTL_C_EXTERN_C_END
