#pragma once

#include "dpctl_error_handler_type.h"
#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"

DPCTL_C_EXTERN_C_BEGIN

/* `handler` may be null. `properties` is a set of DPCTLQueuePropertyType. */
__dpctl_give DPCTLSyclQueueRef DPCTLQueue_Create(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                                 error_handler_callback* handler, int properties);
__dpctl_give DPCTLSyclQueueRef DPCTLQueue_CreateForDevice(DPCTLSyclDeviceRef device, error_handler_callback* handler,
                                                          int properties);

__dpctl_give DPCTLSyclQueueRef DPCTLQueue_Copy(DPCTLSyclQueueRef queue);
void DPCTLQueue_Delete(__dpctl_take DPCTLSyclQueueRef queue);
bool DPCTLQueue_AreEq(DPCTLSyclQueueRef first, DPCTLSyclQueueRef second);
size_t DPCTLQueue_Hash(DPCTLSyclQueueRef queue);
DPCTLSyclBackendType DPCTLQueue_GetBackend(DPCTLSyclQueueRef queue);
__dpctl_give DPCTLSyclContextRef DPCTLQueue_GetContext(DPCTLSyclQueueRef queue);
__dpctl_give DPCTLSyclDeviceRef DPCTLQueue_GetDevice(DPCTLSyclQueueRef queue);
bool DPCTLQueue_IsInOrder(DPCTLSyclQueueRef queue);
bool DPCTLQueue_HasEnableProfiling(DPCTLSyclQueueRef queue);
void DPCTLQueue_Wait(DPCTLSyclQueueRef queue);

/* Sizes are in bytes, but a fill counts values. */
__dpctl_give DPCTLSyclEventRef DPCTLQueue_Memcpy(DPCTLSyclQueueRef queue, void* to, const void* from, size_t bytes);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_MemcpyWithEvents(DPCTLSyclQueueRef queue, void* to, const void* from,
                                                           size_t bytes, const DPCTLSyclEventRef* dependencies,
                                                           size_t dependency_count);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_CopyData(DPCTLSyclQueueRef queue, void* to, const void* from, size_t bytes);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_CopyDataWithEvents(DPCTLSyclQueueRef queue, void* to, const void* from,
                                                             size_t bytes, const DPCTLSyclEventRef* dependencies,
                                                             size_t dependency_count);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_Memset(DPCTLSyclQueueRef queue, void* to, uint8_t value, size_t bytes);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_MemsetWithEvents(DPCTLSyclQueueRef queue, void* to, uint8_t value,
                                                           size_t bytes, const DPCTLSyclEventRef* dependencies,
                                                           size_t dependency_count);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill8(DPCTLSyclQueueRef queue, void* to, uint8_t value, size_t count);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill16(DPCTLSyclQueueRef queue, void* to, uint16_t value, size_t count);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill32(DPCTLSyclQueueRef queue, void* to, uint32_t value, size_t count);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill64(DPCTLSyclQueueRef queue, void* to, uint64_t value, size_t count);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_Fill128(DPCTLSyclQueueRef queue, void* to, uint64_t* value, size_t count);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_Prefetch(DPCTLSyclQueueRef queue, const void* address, size_t bytes);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_MemAdvise(DPCTLSyclQueueRef queue, const void* address, size_t bytes,
                                                    int advice);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitBarrier(DPCTLSyclQueueRef queue);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitBarrierForEvents(DPCTLSyclQueueRef queue,
                                                                 const DPCTLSyclEventRef* dependencies,
                                                                 size_t dependency_count);

/* Local memory of `ndim` dimensions, whose elements are numbers of that type. */
typedef struct MDLocalAccessorTy {
  size_t ndim;
  DPCTLKernelArgType dpctl_type_id;
  size_t dim0;
  size_t dim1;
  size_t dim2;
} MDLocalAccessor;

/* An argument points to a number or an MDLocalAccessor; or it is a USM pointer, or a handle of work-group memory or of
 * raw bytes. Both functions return null if they fail. */
__dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitRange(DPCTLSyclKernelRef kernel, DPCTLSyclQueueRef queue,
                                                      void** arguments, const DPCTLKernelArgType* types,
                                                      size_t argument_count, const size_t global[3], size_t dimensions,
                                                      const DPCTLSyclEventRef* dependencies, size_t dependency_count);
__dpctl_give DPCTLSyclEventRef DPCTLQueue_SubmitNDRange(DPCTLSyclKernelRef kernel, DPCTLSyclQueueRef queue,
                                                        void** arguments, const DPCTLKernelArgType* types,
                                                        size_t argument_count, const size_t global[3],
                                                        const size_t local[3], size_t dimensions,
                                                        const DPCTLSyclEventRef* dependencies, size_t dependency_count);

/* Why this thread's latest call of one of those has failed; empty if it has not. Valid until its next one. */
const char* DPCTLQueue_GetLastSubmitError(void);

DPCTL_C_EXTERN_C_END
