#include "c_api/values.hpp"

using namespace candor::c_api;

namespace {

using sycl::usm::alloc;

DPCTLSyclUSMRef allocate(alloc kind, size_t alignment, size_t bytes, DPCTLSyclQueueRef queue) {
  const std::shared_ptr<const candor::Diagnostic> before = candor::last_allocation_failure();
  void* address = sycl::aligned_alloc(alignment, bytes, get(queue), kind);
  if (const auto failure = candor::last_allocation_failure(); !address && failure != before) refuse(Report(*failure));
  return static_cast<DPCTLSyclUSMRef>(address);
}

} // namespace

DPCTLSyclUSMRef DPCTLmalloc_shared(size_t bytes, DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(allocate(alloc::shared, 0, bytes, queue));
}

DPCTLSyclUSMRef DPCTLaligned_alloc_shared(size_t alignment, size_t bytes, DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(allocate(alloc::shared, alignment, bytes, queue));
}

DPCTLSyclUSMRef DPCTLmalloc_host(size_t bytes, DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(allocate(alloc::host, 0, bytes, queue));
}

DPCTLSyclUSMRef DPCTLaligned_alloc_host(size_t alignment, size_t bytes, DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(allocate(alloc::host, alignment, bytes, queue));
}

DPCTLSyclUSMRef DPCTLmalloc_device(size_t bytes, DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(allocate(alloc::device, 0, bytes, queue));
}

DPCTLSyclUSMRef DPCTLaligned_alloc_device(size_t alignment, size_t bytes, DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(allocate(alloc::device, alignment, bytes, queue));
}

void DPCTLfree_with_queue(DPCTLSyclUSMRef memory, DPCTLSyclQueueRef queue) {
  RETURN_GUARDED(sycl::free(memory, get(queue)));
}

void DPCTLfree_with_context(DPCTLSyclUSMRef memory, DPCTLSyclContextRef context) {
  RETURN_GUARDED(sycl::free(memory, get(context)));
}

DPCTLSyclUSMType DPCTLUSM_GetPointerType(DPCTLSyclUSMRef memory, DPCTLSyclContextRef context) {
  RETURN_GUARDED(to_c(sycl::get_pointer_type(memory, get(context))));
}

DPCTLSyclDeviceRef DPCTLUSM_GetPointerDevice(DPCTLSyclUSMRef memory, DPCTLSyclContextRef context) {
  RETURN_GUARDED(new_handle(sycl::get_pointer_device(memory, get(context))));
}

namespace {

[[noreturn]] void refuse_sharing() {
  refuse(Report(Code::not_supported, "Candor cannot share memory between processes")
             .fix("copy the data through the host"));
}

} // namespace

int DPCTLIPCMem_GetHandle(DPCTLSyclUSMRef, DPCTLSyclContextRef, char**, size_t*) {
  return guarded<int>(__func__, 1, []() -> int { refuse_sharing(); });
}

DPCTLSyclUSMRef DPCTLIPCMem_OpenHandle(const char*, size_t, DPCTLSyclContextRef, DPCTLSyclDeviceRef) {
  RETURN_GUARDED(refuse_sharing(), nullptr);
}

void DPCTLIPCMem_CloseHandle(DPCTLSyclUSMRef, DPCTLSyclContextRef) { RETURN_GUARDED(refuse_sharing()); }

void DPCTLIPCMem_FreeHandleData(char*) { RETURN_GUARDED(refuse_sharing()); }
