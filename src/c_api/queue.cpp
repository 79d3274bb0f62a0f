#include "c_api/values.hpp"

using namespace candor::c_api;

namespace {

DPCTLSyclQueueRef make_queue(const sycl::context& context, const sycl::device& device, error_handler_callback* handler,
                             int properties) {
  using namespace sycl::property::queue;
  const int known = properties & (DPCTL_ENABLE_PROFILING | DPCTL_IN_ORDER);
  if (known != properties) // dpctl reports this, but still makes the queue.
    guarded("DPCTLQueue_Create", [&] {
      refuse(Report(Code::invalid_argument, "{} has bits that are no queue properties", properties)
                 .fix("pass DPCTL_ENABLE_PROFILING, DPCTL_IN_ORDER, both or 0"));
    });
  const sycl::property_list lists[] = {{}, {enable_profiling()}, {in_order()}, {enable_profiling(), in_order()}};
  return new_handle(sycl::queue(context, device, handler_for(handler), lists[known]));
}

template <class T> DPCTLSyclEventRef fill(DPCTLSyclQueueRef queue, void* to, const T& value, size_t count) {
  return new_handle(get(queue).fill(to, value, count));
}

} // namespace

DPCTLSyclQueueRef DPCTLQueue_Create(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                    error_handler_callback* handler, int properties) {
  RETURN_GUARDED(make_queue(get(context), get(device), handler, properties));
}

DPCTLSyclQueueRef DPCTLQueue_CreateForDevice(DPCTLSyclDeviceRef device, error_handler_callback* handler,
                                             int properties) {
  RETURN_GUARDED(make_queue(get(device).get_platform().khr_get_default_context(), get(device), handler, properties));
}

DPCTLSyclQueueRef DPCTLQueue_Copy(DPCTLSyclQueueRef queue) { RETURN_GUARDED(new_handle(get(queue))); }

void DPCTLQueue_Delete(DPCTLSyclQueueRef queue) { RETURN_GUARDED(destroy(queue)); }

bool DPCTLQueue_AreEq(DPCTLSyclQueueRef first, DPCTLSyclQueueRef second) { RETURN_GUARDED(get(first) == get(second)); }

size_t DPCTLQueue_Hash(DPCTLSyclQueueRef queue) { RETURN_GUARDED(std::hash<sycl::queue>()(get(queue))); }

DPCTLSyclBackendType DPCTLQueue_GetBackend(DPCTLSyclQueueRef queue) { RETURN_GUARDED(to_c(get(queue).get_backend())); }

DPCTLSyclContextRef DPCTLQueue_GetContext(DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(new_handle(get(queue).get_context()));
}

DPCTLSyclDeviceRef DPCTLQueue_GetDevice(DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(new_handle(get(queue).get_device()));
}

bool DPCTLQueue_IsInOrder(DPCTLSyclQueueRef queue) { RETURN_GUARDED(get(queue).is_in_order()); }

bool DPCTLQueue_HasEnableProfiling(DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(get(queue).has_property<sycl::property::queue::enable_profiling>());
}

void DPCTLQueue_Wait(DPCTLSyclQueueRef queue) { RETURN_GUARDED(get(queue).wait()); }

DPCTLSyclEventRef DPCTLQueue_Memcpy(DPCTLSyclQueueRef queue, void* to, const void* from, size_t bytes) {
  RETURN_GUARDED(new_handle(get(queue).memcpy(to, from, bytes)));
}

DPCTLSyclEventRef DPCTLQueue_MemcpyWithEvents(DPCTLSyclQueueRef queue, void* to, const void* from, size_t bytes,
                                              const DPCTLSyclEventRef* dependencies, size_t dependency_count) {
  RETURN_GUARDED(new_handle(get(queue).memcpy(to, from, bytes, events_of(dependencies, dependency_count))));
}

DPCTLSyclEventRef DPCTLQueue_CopyData(DPCTLSyclQueueRef queue, void* to, const void* from, size_t bytes) {
  RETURN_GUARDED(new_handle(get(queue).memcpy(to, from, bytes)));
}

DPCTLSyclEventRef DPCTLQueue_CopyDataWithEvents(DPCTLSyclQueueRef queue, void* to, const void* from, size_t bytes,
                                                const DPCTLSyclEventRef* dependencies, size_t dependency_count) {
  RETURN_GUARDED(new_handle(get(queue).memcpy(to, from, bytes, events_of(dependencies, dependency_count))));
}

DPCTLSyclEventRef DPCTLQueue_Memset(DPCTLSyclQueueRef queue, void* to, uint8_t value, size_t bytes) {
  RETURN_GUARDED(new_handle(get(queue).memset(to, value, bytes)));
}

DPCTLSyclEventRef DPCTLQueue_MemsetWithEvents(DPCTLSyclQueueRef queue, void* to, uint8_t value, size_t bytes,
                                              const DPCTLSyclEventRef* dependencies, size_t dependency_count) {
  RETURN_GUARDED(new_handle(get(queue).memset(to, value, bytes, events_of(dependencies, dependency_count))));
}

DPCTLSyclEventRef DPCTLQueue_Fill8(DPCTLSyclQueueRef queue, void* to, uint8_t value, size_t count) {
  RETURN_GUARDED(fill(queue, to, value, count));
}

DPCTLSyclEventRef DPCTLQueue_Fill16(DPCTLSyclQueueRef queue, void* to, uint16_t value, size_t count) {
  RETURN_GUARDED(fill(queue, to, value, count));
}

DPCTLSyclEventRef DPCTLQueue_Fill32(DPCTLSyclQueueRef queue, void* to, uint32_t value, size_t count) {
  RETURN_GUARDED(fill(queue, to, value, count));
}

DPCTLSyclEventRef DPCTLQueue_Fill64(DPCTLSyclQueueRef queue, void* to, uint64_t value, size_t count) {
  RETURN_GUARDED(fill(queue, to, value, count));
}

DPCTLSyclEventRef DPCTLQueue_Fill128(DPCTLSyclQueueRef queue, void* to, uint64_t* value, size_t count) {
  RETURN_GUARDED(fill(queue, to, std::array{array_of(value, 2, "value")[0], value[1]}, count));
}

DPCTLSyclEventRef DPCTLQueue_Prefetch(DPCTLSyclQueueRef queue, const void* address, size_t bytes) {
  RETURN_GUARDED(new_handle(get(queue).prefetch(address, bytes)));
}

DPCTLSyclEventRef DPCTLQueue_MemAdvise(DPCTLSyclQueueRef queue, const void* address, size_t bytes, int advice) {
  RETURN_GUARDED(new_handle(get(queue).mem_advise(address, bytes, advice)));
}

DPCTLSyclEventRef DPCTLQueue_SubmitBarrier(DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(new_handle(get(queue).ext_oneapi_submit_barrier()));
}

DPCTLSyclEventRef DPCTLQueue_SubmitBarrierForEvents(DPCTLSyclQueueRef queue, const DPCTLSyclEventRef* dependencies,
                                                    size_t dependency_count) {
  RETURN_GUARDED(new_handle(dependency_count == 0
                                ? get(queue).ext_oneapi_submit_barrier()
                                : get(queue).ext_oneapi_submit_barrier(events_of(dependencies, dependency_count))));
}
