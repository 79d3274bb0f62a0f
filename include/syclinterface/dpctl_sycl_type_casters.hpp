// Between handles and the C++ objects that they point to.
#pragma once

#include "dpctl_device_selection.hpp"
#include "dpctl_sycl_event_interface.h"
#include "dpctl_sycl_extension_interface.h"
#include "dpctl_sycl_platform_interface.h"

// X(handle, object)
#define CANDOR_C_HANDLES(X)                                                                                            \
  X(DPCTLSyclContextRef, sycl::context)                                                                                \
  X(DPCTLSyclDeviceRef, sycl::device)                                                                                  \
  X(DPCTLSyclDeviceSelectorRef, dpctl::syclinterface::dpctl_device_selector)                                           \
  X(DPCTLSyclEventRef, sycl::event)                                                                                    \
  X(DPCTLSyclKernelRef, sycl::kernel)                                                                                  \
  X(DPCTLSyclKernelBundleRef, sycl::kernel_bundle<sycl::bundle_state::executable>)                                     \
  X(DPCTLSyclPlatformRef, sycl::platform)                                                                              \
  X(DPCTLSyclQueueRef, sycl::queue)                                                                                    \
  X(DPCTLDeviceVectorRef, std::vector<DPCTLSyclDeviceRef>)                                                             \
  X(DPCTLEventVectorRef, std::vector<DPCTLSyclEventRef>)                                                               \
  X(DPCTLPlatformVectorRef, std::vector<DPCTLSyclPlatformRef>)                                                         \
  X(DPCTLSyclWorkGroupMemoryRef, RawWorkGroupMemory)                                                                   \
  X(DPCTLSyclRawKernelArgRef, std::vector<unsigned char>)

namespace candor::detail {

/// The C functions take only handles that have been through here.
void register_handle(const void* object, const char* kind);

} // namespace candor::detail

namespace dpctl::syclinterface {

#define CANDOR_CASTS(Handle, Object)                                                                                   \
  template <class T, candor::detail::when<std::is_same_v<T, Object>> = 0> T* unwrap(Handle handle) {                   \
    return reinterpret_cast<T*>(handle);                                                                               \
  }                                                                                                                    \
  template <class T, candor::detail::when<std::is_same_v<T, Object>> = 0> Handle wrap(const Object* object) {          \
    if (object && !std::is_void_v<T>) candor::detail::register_handle(object, #Handle);                                \
    return reinterpret_cast<Handle>(const_cast<T*>(object));                                                           \
  }
CANDOR_C_HANDLES(CANDOR_CASTS)
CANDOR_CASTS(DPCTLSyclUSMRef, void)
#undef CANDOR_CASTS

} // namespace dpctl::syclinterface
