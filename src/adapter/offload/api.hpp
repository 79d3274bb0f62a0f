// The part of the API of LLVM 22's liboffload that Candor uses, declared here so that building needs no SDK.
// A test compares it with OffloadAPI.h.
#pragma once

#include "adapter/declarations.hpp"

struct ol_device_impl_t;
struct ol_event_impl_t;
struct ol_platform_impl_t;
struct ol_program_impl_t;
struct ol_queue_impl_t;
struct ol_symbol_impl_t;

namespace candor::adapter::offload {

/// ol_error_struct_t
struct Failure {
  int code;
  const char* details;
};

/// ol_kernel_launch_size_args_t
struct LaunchSize {
  size_t dimensions;
  uint32_t num_groups[3];
  uint32_t group_size[3];
  size_t dyn_shared_memory;
};

using Result = const Failure*;
using Device = ol_device_impl_t*;
using Event = ol_event_impl_t*;
using Platform = ol_platform_impl_t*;
using Program = ol_program_impl_t*;
using Queue = ol_queue_impl_t*;
using Symbol = ol_symbol_impl_t*;

// X(our name, the header's name, value)
#define CANDOR_OFFLOAD_CONSTANTS(X)                                                                                    \
  X(error_resources, OL_ERRC_OUT_OF_RESOURCES, 7)                                                                      \
  X(error_unimplemented, OL_ERRC_UNIMPLEMENTED, 12)                                                                    \
  X(error_unsupported, OL_ERRC_UNSUPPORTED, 13)                                                                        \
  X(alloc_type_host, OL_ALLOC_TYPE_HOST, 0)                                                                            \
  X(alloc_type_device, OL_ALLOC_TYPE_DEVICE, 1)                                                                        \
  X(alloc_type_managed, OL_ALLOC_TYPE_MANAGED, 2)                                                                      \
  X(platform_name, OL_PLATFORM_INFO_NAME, 0)                                                                           \
  X(platform_vendor, OL_PLATFORM_INFO_VENDOR_NAME, 1)                                                                  \
  X(platform_version, OL_PLATFORM_INFO_VERSION, 2)                                                                     \
  X(platform_backend, OL_PLATFORM_INFO_BACKEND, 3)                                                                     \
  X(backend_cuda, OL_PLATFORM_BACKEND_CUDA, 1)                                                                         \
  X(backend_amdgpu, OL_PLATFORM_BACKEND_AMDGPU, 2)                                                                     \
  X(backend_host, OL_PLATFORM_BACKEND_HOST, 4)                                                                         \
  X(device_platform, OL_DEVICE_INFO_PLATFORM, 1)                                                                       \
  X(device_name, OL_DEVICE_INFO_NAME, 2)                                                                               \
  X(device_product, OL_DEVICE_INFO_PRODUCT_NAME, 3)                                                                    \
  X(device_vendor, OL_DEVICE_INFO_VENDOR, 5)                                                                           \
  X(device_driver, OL_DEVICE_INFO_DRIVER_VERSION, 6)                                                                   \
  X(device_max_group, OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE, 7)                                                           \
  X(device_max_local, OL_DEVICE_INFO_MAX_WORK_GROUP_SIZE_PER_DIMENSION, 8)                                             \
  X(device_vendor_id, OL_DEVICE_INFO_VENDOR_ID, 11)                                                                    \
  X(device_compute_units, OL_DEVICE_INFO_NUM_COMPUTE_UNITS, 12)                                                        \
  X(device_clock, OL_DEVICE_INFO_MAX_CLOCK_FREQUENCY, 13)                                                              \
  X(device_global_memory, OL_DEVICE_INFO_GLOBAL_MEM_SIZE, 17)                                                          \
  X(device_local_memory, OL_DEVICE_INFO_WORK_GROUP_LOCAL_MEM_SIZE, 18)                                                 \
  X(event_is_complete, OL_EVENT_INFO_IS_COMPLETE, 1)                                                                   \
  X(queue_is_empty, OL_QUEUE_INFO_EMPTY, 1)                                                                            \
  X(symbol_kind_kernel, OL_SYMBOL_KIND_KERNEL, 0)

CANDOR_OFFLOAD_CONSTANTS(CANDOR_VENDOR_CONSTANT)

#define CANDOR_OFFLOAD_ERRORS(X)                                                                                       \
  X(OL_ERRC_UNKNOWN, 1)                                                                                                \
  X(OL_ERRC_HOST_IO, 2)                                                                                                \
  X(OL_ERRC_INVALID_BINARY, 3)                                                                                         \
  X(OL_ERRC_INVALID_NULL_POINTER, 4)                                                                                   \
  X(OL_ERRC_INVALID_ARGUMENT, 5)                                                                                       \
  X(OL_ERRC_NOT_FOUND, 6)                                                                                              \
  X(OL_ERRC_OUT_OF_RESOURCES, 7)                                                                                       \
  X(OL_ERRC_INVALID_SIZE, 8)                                                                                           \
  X(OL_ERRC_INVALID_ENUMERATION, 9)                                                                                    \
  X(OL_ERRC_HOST_TOOL_NOT_FOUND, 10)                                                                                   \
  X(OL_ERRC_INVALID_VALUE, 11)                                                                                         \
  X(OL_ERRC_UNIMPLEMENTED, 12)                                                                                         \
  X(OL_ERRC_UNSUPPORTED, 13)                                                                                           \
  X(OL_ERRC_ASSEMBLE_FAILURE, 14)                                                                                      \
  X(OL_ERRC_COMPILE_FAILURE, 15)                                                                                       \
  X(OL_ERRC_LINK_FAILURE, 16)                                                                                          \
  X(OL_ERRC_BACKEND_FAILURE, 17)                                                                                       \
  X(OL_ERRC_UNINITIALIZED, 18)                                                                                         \
  X(OL_ERRC_INVALID_NULL_HANDLE, 19)                                                                                   \
  X(OL_ERRC_INVALID_PLATFORM, 20)                                                                                      \
  X(OL_ERRC_INVALID_DEVICE, 21)                                                                                        \
  X(OL_ERRC_INVALID_QUEUE, 22)                                                                                         \
  X(OL_ERRC_INVALID_EVENT, 23)                                                                                         \
  X(OL_ERRC_SYMBOL_KIND, 24)

// X(name, parameters...)
#define CANDOR_OFFLOAD_FUNCTIONS(X)                                                                                    \
  X(olInit)                                                                                                            \
  X(olIterateDevices, bool (*)(Device, void*), void*)                                                                  \
  X(olGetPlatformInfo, Platform, int, size_t, void*)                                                                   \
  X(olGetPlatformInfoSize, Platform, int, size_t*)                                                                     \
  X(olGetDeviceInfo, Device, int, size_t, void*)                                                                       \
  X(olGetDeviceInfoSize, Device, int, size_t*)                                                                         \
  X(olMemAlloc, Device, int, size_t, void**)                                                                           \
  X(olMemFree, void*)                                                                                                  \
  X(olMemcpy, Queue, void*, Device, const void*, Device, size_t)                                                       \
  X(olMemFill, Queue, void*, size_t, const void*, size_t)                                                              \
  X(olCreateProgram, Device, const void*, size_t, Program*)                                                            \
  X(olGetSymbol, Program, const char*, int, Symbol*)                                                                   \
  X(olLaunchKernel, Queue, Device, Symbol, const void*, size_t, const LaunchSize*)                                     \
  X(olCreateQueue, Device, Queue*)                                                                                     \
  X(olGetQueueInfo, Queue, int, size_t, void*)                                                                         \
  X(olSyncQueue, Queue)                                                                                                \
  X(olWaitEvents, Queue, Event*, size_t)                                                                               \
  X(olCreateEvent, Queue, Event*)                                                                                      \
  X(olGetEventInfo, Event, int, size_t, void*)                                                                         \
  X(olSyncEvent, Event)                                                                                                \
  X(olDestroyEvent, Event)

} // namespace candor::adapter::offload
