// A handle is the address of a C++ object. A table of the live ones tells a wrong handle before it is followed.
#pragma once

#include "c_api/failures.hpp"

#include <syclinterface/dpctl_service.h>
#include <syclinterface/dpctl_sycl_context_interface.h>
#include <syclinterface/dpctl_sycl_device_interface.h>
#include <syclinterface/dpctl_sycl_device_manager.h>
#include <syclinterface/dpctl_sycl_device_selector_interface.h>
#include <syclinterface/dpctl_sycl_event_interface.h>
#include <syclinterface/dpctl_sycl_extension_interface.h>
#include <syclinterface/dpctl_sycl_ipc_memory_interface.h>
#include <syclinterface/dpctl_sycl_kernel_bundle_interface.h>
#include <syclinterface/dpctl_sycl_kernel_interface.h>
#include <syclinterface/dpctl_sycl_platform_interface.h>
#include <syclinterface/dpctl_sycl_platform_manager.h>
#include <syclinterface/dpctl_sycl_queue_interface.h>
#include <syclinterface/dpctl_sycl_type_casters.hpp>
#include <syclinterface/dpctl_sycl_usm_interface.h>
#include <syclinterface/dpctl_utils.h>

#include <span>

namespace candor::c_api {

/// Returns `handle`. Throws unless it is a live one of that kind.
void* checked(void* handle, std::string_view kind);

/// The same, after which it is live no more.
void* dismissed(void* handle, std::string_view kind);

template <class T> auto hand_over(std::unique_ptr<T> object) {
  const auto handle = dpctl::syclinterface::wrap<T>(object.get());
  std::ignore = object.release();
  return handle;
}

// Deleting null does nothing, as in dpctl.
#define CANDOR_HANDLE(Handle, Object)                                                                                  \
  inline Object& get(Handle handle) { return *static_cast<Object*>(checked(handle, #Handle)); }                        \
  inline void destroy(Handle handle) {                                                                                 \
    if (handle) delete static_cast<Object*>(dismissed(handle, #Handle));                                               \
  }
CANDOR_C_HANDLES(CANDOR_HANDLE)
#undef CANDOR_HANDLE

/// A new handle, of a copy.
template <class T> auto give(const T& object) { return hand_over(std::make_unique<T>(object)); }

DPCTLDeviceVectorRef give(const std::vector<sycl::device>& members);
DPCTLEventVectorRef give(const std::vector<sycl::event>& members);
DPCTLPlatformVectorRef give(const std::vector<sycl::platform>& members);

template <class Handle> auto objects_of(std::span<const Handle> handles) {
  std::vector<std::remove_reference_t<decltype(get(Handle()))>> objects;
  objects.reserve(handles.size());
  for (const Handle handle : handles) objects.push_back(get(handle));
  return objects;
}

sycl::device select(DPCTLSyclDeviceSelectorRef selector);

} // namespace candor::c_api
