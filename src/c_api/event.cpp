#include "c_api/values.hpp"

using namespace candor::c_api;

DPCTLSyclEventRef DPCTLEvent_Create() { RETURN_GUARDED(new_handle(sycl::event())); }

DPCTLSyclEventRef DPCTLEvent_Copy(DPCTLSyclEventRef event) { RETURN_GUARDED(new_handle(get(event))); }

void DPCTLEvent_Delete(DPCTLSyclEventRef event) { RETURN_GUARDED(destroy(event)); }

void DPCTLEvent_Wait(DPCTLSyclEventRef event) { RETURN_GUARDED(get(event).wait()); }

void DPCTLEvent_WaitAndThrow(DPCTLSyclEventRef event) { RETURN_GUARDED(get(event).wait_and_throw()); }

DPCTLSyclBackendType DPCTLEvent_GetBackend(DPCTLSyclEventRef event) { RETURN_GUARDED(to_c(get(event).get_backend())); }

DPCTLSyclEventStatusType DPCTLEvent_GetCommandExecutionStatus(DPCTLSyclEventRef event) {
  RETURN_GUARDED(to_c(get(event).get_info<sycl::info::event::command_execution_status>()));
}

DPCTLEventVectorRef DPCTLEvent_GetWaitList(DPCTLSyclEventRef event) {
  RETURN_GUARDED(new_handle(get(event).get_wait_list()));
}

uint64_t DPCTLEvent_GetProfilingInfoSubmit(DPCTLSyclEventRef event) {
  RETURN_GUARDED(get(event).get_profiling_info<sycl::info::event_profiling::command_submit>());
}

uint64_t DPCTLEvent_GetProfilingInfoStart(DPCTLSyclEventRef event) {
  RETURN_GUARDED(get(event).get_profiling_info<sycl::info::event_profiling::command_start>());
}

uint64_t DPCTLEvent_GetProfilingInfoEnd(DPCTLSyclEventRef event) {
  RETURN_GUARDED(get(event).get_profiling_info<sycl::info::event_profiling::command_end>());
}
