// A handle is the address of a C++ object. A table of all live handles catches a wrong one before it is dereferenced.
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

/// Returns `handle`, or throws if it is not a live handle of that kind.
void* validate_handle(void* handle, std::string_view kind);

/// Validates the handle, removes it from the table, and returns it.
void* unregister_handle(void* handle, std::string_view kind);

template <class T> auto release_as_handle(std::unique_ptr<T> object) {
  const auto handle = dpctl::syclinterface::wrap<T>(object.get());
  std::ignore = object.release();
  return handle;
}

// Deleting null does nothing, as in dpctl.
#define CANDOR_HANDLE(Handle, Object)                                                                                  \
  inline Object& get(Handle handle) { return *static_cast<Object*>(validate_handle(handle, #Handle)); }                \
  inline void destroy(Handle handle) {                                                                                 \
    if (handle) delete static_cast<Object*>(unregister_handle(handle, #Handle));                                       \
  }
CANDOR_C_HANDLES(CANDOR_HANDLE)
#undef CANDOR_HANDLE

/// Copies the object, and returns a handle that the C caller must delete.
template <class T> auto new_handle(const T& object) { return release_as_handle(std::make_unique<T>(object)); }

DPCTLDeviceVectorRef new_handle(const std::vector<sycl::device>& members);
DPCTLEventVectorRef new_handle(const std::vector<sycl::event>& members);
DPCTLPlatformVectorRef new_handle(const std::vector<sycl::platform>& members);

template <class Handle> auto objects_of(std::span<const Handle> handles) {
  std::vector<std::remove_reference_t<decltype(get(Handle()))>> objects;
  objects.reserve(handles.size());
  for (const Handle handle : handles) objects.push_back(get(handle));
  return objects;
}

sycl::device select(DPCTLSyclDeviceSelectorRef selector);

} // namespace candor::c_api
