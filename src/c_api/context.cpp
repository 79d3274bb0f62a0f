#include "c_api/values.hpp"

using namespace candor::c_api;

DPCTLSyclContextRef DPCTLContext_Create(DPCTLSyclDeviceRef device, error_handler_callback* handler, int) {
  RETURN_GUARDED(new_handle(sycl::context(get(device), handler_for(handler))));
}

DPCTLSyclContextRef DPCTLContext_CreateFromDevices(DPCTLDeviceVectorRef devices, error_handler_callback* handler, int) {
  RETURN_GUARDED(new_handle(sycl::context(objects_of<DPCTLSyclDeviceRef>(get(devices)), handler_for(handler))));
}

DPCTLSyclContextRef DPCTLContext_Copy(DPCTLSyclContextRef context) { RETURN_GUARDED(new_handle(get(context))); }

void DPCTLContext_Delete(DPCTLSyclContextRef context) { RETURN_GUARDED(destroy(context)); }

bool DPCTLContext_AreEq(DPCTLSyclContextRef first, DPCTLSyclContextRef second) {
  RETURN_GUARDED(get(first) == get(second));
}

size_t DPCTLContext_Hash(DPCTLSyclContextRef context) { RETURN_GUARDED(std::hash<sycl::context>()(get(context))); }

size_t DPCTLContext_DeviceCount(DPCTLSyclContextRef context) { RETURN_GUARDED(get(context).get_devices().size()); }

DPCTLDeviceVectorRef DPCTLContext_GetDevices(DPCTLSyclContextRef context) {
  RETURN_GUARDED(new_handle(get(context).get_devices()));
}

DPCTLSyclBackendType DPCTLContext_GetBackend(DPCTLSyclContextRef context) {
  RETURN_GUARDED(to_c(get(context).get_backend()));
}

DPCTLSyclPlatformRef DPCTLContext_GetPlatform(DPCTLSyclContextRef context) {
  RETURN_GUARDED(new_handle(get(context).get_platform()));
}

int* DPCTLContext_GetAtomicMemoryOrderCapabilities(DPCTLSyclContextRef context, size_t* length) {
  RETURN_GUARDED(
      new_array<int>(cleared(length), get(context).get_info<sycl::info::context::atomic_memory_order_capabilities>()));
}

int* DPCTLContext_GetAtomicFenceOrderCapabilities(DPCTLSyclContextRef context, size_t* length) {
  RETURN_GUARDED(
      new_array<int>(cleared(length), get(context).get_info<sycl::info::context::atomic_fence_order_capabilities>()));
}

int* DPCTLContext_GetAtomicMemoryScopeCapabilities(DPCTLSyclContextRef context, size_t* length) {
  RETURN_GUARDED(
      new_array<int>(cleared(length), get(context).get_info<sycl::info::context::atomic_memory_scope_capabilities>()));
}

int* DPCTLContext_GetAtomicFenceScopeCapabilities(DPCTLSyclContextRef context, size_t* length) {
  RETURN_GUARDED(
      new_array<int>(cleared(length), get(context).get_info<sycl::info::context::atomic_fence_scope_capabilities>()));
}
