#include "c_api/values.hpp"

using namespace candor::c_api;

DPCTLSyclContextRef DPCTLContext_Create(DPCTLSyclDeviceRef device, error_handler_callback* handler, int) {
  ANSWER(give(sycl::context(get(device), handler_for(handler))));
}

DPCTLSyclContextRef DPCTLContext_CreateFromDevices(DPCTLDeviceVectorRef devices, error_handler_callback* handler, int) {
  ANSWER(give(sycl::context(objects_of<DPCTLSyclDeviceRef>(get(devices)), handler_for(handler))));
}

DPCTLSyclContextRef DPCTLContext_Copy(DPCTLSyclContextRef context) { ANSWER(give(get(context))); }

void DPCTLContext_Delete(DPCTLSyclContextRef context) { ANSWER(destroy(context)); }

bool DPCTLContext_AreEq(DPCTLSyclContextRef first, DPCTLSyclContextRef second) { ANSWER(get(first) == get(second)); }

size_t DPCTLContext_Hash(DPCTLSyclContextRef context) { ANSWER(std::hash<sycl::context>()(get(context))); }

size_t DPCTLContext_DeviceCount(DPCTLSyclContextRef context) { ANSWER(get(context).get_devices().size()); }

DPCTLDeviceVectorRef DPCTLContext_GetDevices(DPCTLSyclContextRef context) { ANSWER(give(get(context).get_devices())); }

DPCTLSyclBackendType DPCTLContext_GetBackend(DPCTLSyclContextRef context) { ANSWER(to_c(get(context).get_backend())); }

DPCTLSyclPlatformRef DPCTLContext_GetPlatform(DPCTLSyclContextRef context) {
  ANSWER(give(get(context).get_platform()));
}

int* DPCTLContext_GetAtomicMemoryOrderCapabilities(DPCTLSyclContextRef context, size_t* length) {
  ANSWER(
      give_array<int>(cleared(length), get(context).get_info<sycl::info::context::atomic_memory_order_capabilities>()));
}

int* DPCTLContext_GetAtomicFenceOrderCapabilities(DPCTLSyclContextRef context, size_t* length) {
  ANSWER(
      give_array<int>(cleared(length), get(context).get_info<sycl::info::context::atomic_fence_order_capabilities>()));
}

int* DPCTLContext_GetAtomicMemoryScopeCapabilities(DPCTLSyclContextRef context, size_t* length) {
  ANSWER(
      give_array<int>(cleared(length), get(context).get_info<sycl::info::context::atomic_memory_scope_capabilities>()));
}

int* DPCTLContext_GetAtomicFenceScopeCapabilities(DPCTLSyclContextRef context, size_t* length) {
  ANSWER(
      give_array<int>(cleared(length), get(context).get_info<sycl::info::context::atomic_fence_scope_capabilities>()));
}
