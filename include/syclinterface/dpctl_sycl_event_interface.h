#pragma once

#include "dpctl_sycl_enum_types.h"
#include "dpctl_sycl_types.h"
#include "dpctl_vector.h"

DPCTL_C_EXTERN_C_BEGIN

DPCTL_DECLARE_VECTOR(Event)

__dpctl_give DPCTLSyclEventRef DPCTLEvent_Create(void);
__dpctl_give DPCTLSyclEventRef DPCTLEvent_Copy(DPCTLSyclEventRef event);
void DPCTLEvent_Delete(__dpctl_take DPCTLSyclEventRef event);
void DPCTLEvent_Wait(DPCTLSyclEventRef event);
void DPCTLEvent_WaitAndThrow(DPCTLSyclEventRef event);
DPCTLSyclBackendType DPCTLEvent_GetBackend(DPCTLSyclEventRef event);
DPCTLSyclEventStatusType DPCTLEvent_GetCommandExecutionStatus(DPCTLSyclEventRef event);
__dpctl_give DPCTLEventVectorRef DPCTLEvent_GetWaitList(DPCTLSyclEventRef event);
uint64_t DPCTLEvent_GetProfilingInfoSubmit(DPCTLSyclEventRef event);
uint64_t DPCTLEvent_GetProfilingInfoStart(DPCTLSyclEventRef event);
uint64_t DPCTLEvent_GetProfilingInfoEnd(DPCTLSyclEventRef event);

DPCTL_C_EXTERN_C_END
