// The part of Level Zero's API that Candor uses, declared here so that building needs no SDK.
// A test compares it with ze_api.h.
#pragma once

#include "adapter/declarations.hpp"
#include "adapter/level_zero/structures.hpp"

struct _ze_command_list_handle_t;
struct _ze_command_queue_handle_t;
struct _ze_context_handle_t;
struct _ze_device_handle_t;
struct _ze_driver_handle_t;
struct _ze_event_handle_t;
struct _ze_event_pool_handle_t;
struct _ze_fence_handle_t;
struct _ze_kernel_handle_t;
struct _ze_module_handle_t;
struct _ze_module_build_log_handle_t;

namespace candor::adapter::level_zero {

using Result = int;
using BuildLog = _ze_module_build_log_handle_t*;
using Context = _ze_context_handle_t*;
using Device = _ze_device_handle_t*;
using Driver = _ze_driver_handle_t*;
using Event = _ze_event_handle_t*;
using Fence = _ze_fence_handle_t*;
using Kernel = _ze_kernel_handle_t*;
using List = _ze_command_list_handle_t*;
using Module = _ze_module_handle_t*;
using Pool = _ze_event_pool_handle_t*;
using Queue = _ze_command_queue_handle_t*;

/// This is ze_device_ip_version_ext_t, which came with version 1.5. It extends DeviceProperties.
struct IpVersion {
  int structure = 0x1000f;
  const void* next = nullptr;
  uint32_t ip_version{};
};

// X(our name, the header's name, value)
#define CANDOR_LEVEL_ZERO_CONSTANTS(X)                                                                                 \
  X(not_ready, ZE_RESULT_NOT_READY, 1)                                                                                 \
  X(error_device_lost, ZE_RESULT_ERROR_DEVICE_LOST, 0x70000001)                                                        \
  X(error_host_memory, ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, 0x70000002)                                                 \
  X(error_device_memory, ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, 0x70000003)                                             \
  X(error_build, ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, 0x70000004)                                                     \
  X(error_link, ZE_RESULT_ERROR_MODULE_LINK_FAILURE, 0x70000005)                                                       \
  X(error_uninitialized, ZE_RESULT_ERROR_UNINITIALIZED, 0x78000001)                                                    \
  X(error_size, ZE_RESULT_ERROR_UNSUPPORTED_SIZE, 0x78000009)                                                          \
  X(init_flag_gpu_only, ZE_INIT_FLAG_GPU_ONLY, 1)                                                                      \
  X(device_type_gpu, ZE_DEVICE_TYPE_GPU, 1)                                                                            \
  X(device_type_cpu, ZE_DEVICE_TYPE_CPU, 2)                                                                            \
  X(device_has_ecc, ZE_DEVICE_PROPERTY_FLAG_ECC, 4)                                                                    \
  X(device_properties_in_hertz, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2, 0x20006)                                      \
  X(module_has_fp16, ZE_DEVICE_MODULE_FLAG_FP16, 1)                                                                    \
  X(module_has_fp64, ZE_DEVICE_MODULE_FLAG_FP64, 2)                                                                    \
  X(module_has_atomic64, ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS, 4)                                                       \
  X(access_read_write, ZE_MEMORY_ACCESS_CAP_FLAG_RW, 1)                                                                \
  X(access_atomics, ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC, 2)                                                               \
  X(access_concurrent_atomics, ZE_MEMORY_ACCESS_CAP_FLAG_CONCURRENT_ATOMIC, 8)                                         \
  X(memory_is_unknown, ZE_MEMORY_TYPE_UNKNOWN, 0)                                                                      \
  X(engine_computes, ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE, 1)                                                  \
  X(queue_asynchronous, ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS, 2)                                                         \
  X(queue_priority_low, ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW, 1)                                                     \
  X(queue_priority_high, ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH, 2)                                                   \
  X(pool_host_visible, ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1)                                                             \
  X(event_scope_host, ZE_EVENT_SCOPE_FLAG_HOST, 4)                                                                     \
  X(module_is_spirv, ZE_MODULE_FORMAT_IL_SPIRV, 0)                                                                     \
  X(invalid_kernel_name, ZE_RESULT_ERROR_INVALID_KERNEL_NAME, 0x78000011)                                              \
  X(kernel_reaches_host, ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST, 1)                                                       \
  X(kernel_reaches_device, ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE, 2)                                                   \
  X(kernel_reaches_shared, ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED, 4)

CANDOR_LEVEL_ZERO_CONSTANTS(CANDOR_VENDOR_CONSTANT)

#define CANDOR_LEVEL_ZERO_ERRORS(X)                                                                                    \
  X(ZE_RESULT_NOT_READY, 1)                                                                                            \
  X(ZE_RESULT_ERROR_DEVICE_LOST, 0x70000001)                                                                           \
  X(ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY, 0x70000002)                                                                    \
  X(ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY, 0x70000003)                                                                  \
  X(ZE_RESULT_ERROR_MODULE_BUILD_FAILURE, 0x70000004)                                                                  \
  X(ZE_RESULT_ERROR_MODULE_LINK_FAILURE, 0x70000005)                                                                   \
  X(ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET, 0x70000006)                                                                 \
  X(ZE_RESULT_ERROR_DEVICE_IN_LOW_POWER_STATE, 0x70000007)                                                             \
  X(ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS, 0x70010000)                                                              \
  X(ZE_RESULT_ERROR_NOT_AVAILABLE, 0x70010001)                                                                         \
  X(ZE_RESULT_ERROR_DEPENDENCY_UNAVAILABLE, 0x70020000)                                                                \
  X(ZE_RESULT_ERROR_UNINITIALIZED, 0x78000001)                                                                         \
  X(ZE_RESULT_ERROR_UNSUPPORTED_VERSION, 0x78000002)                                                                   \
  X(ZE_RESULT_ERROR_UNSUPPORTED_FEATURE, 0x78000003)                                                                   \
  X(ZE_RESULT_ERROR_INVALID_ARGUMENT, 0x78000004)                                                                      \
  X(ZE_RESULT_ERROR_INVALID_NULL_HANDLE, 0x78000005)                                                                   \
  X(ZE_RESULT_ERROR_HANDLE_OBJECT_IN_USE, 0x78000006)                                                                  \
  X(ZE_RESULT_ERROR_INVALID_NULL_POINTER, 0x78000007)                                                                  \
  X(ZE_RESULT_ERROR_INVALID_SIZE, 0x78000008)                                                                          \
  X(ZE_RESULT_ERROR_UNSUPPORTED_SIZE, 0x78000009)                                                                      \
  X(ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT, 0x7800000a)                                                                 \
  X(ZE_RESULT_ERROR_INVALID_SYNCHRONIZATION_OBJECT, 0x7800000b)                                                        \
  X(ZE_RESULT_ERROR_INVALID_ENUMERATION, 0x7800000c)                                                                   \
  X(ZE_RESULT_ERROR_UNSUPPORTED_ENUMERATION, 0x7800000d)                                                               \
  X(ZE_RESULT_ERROR_INVALID_NATIVE_BINARY, 0x7800000f)                                                                 \
  X(ZE_RESULT_ERROR_INVALID_GLOBAL_NAME, 0x78000010)                                                                   \
  X(ZE_RESULT_ERROR_INVALID_KERNEL_NAME, 0x78000011)                                                                   \
  X(ZE_RESULT_ERROR_INVALID_FUNCTION_NAME, 0x78000012)                                                                 \
  X(ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION, 0x78000013)                                                          \
  X(ZE_RESULT_ERROR_INVALID_GLOBAL_WIDTH_DIMENSION, 0x78000014)                                                        \
  X(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX, 0x78000015)                                                         \
  X(ZE_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_SIZE, 0x78000016)                                                          \
  X(ZE_RESULT_ERROR_INVALID_KERNEL_ATTRIBUTE_VALUE, 0x78000017)                                                        \
  X(ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED, 0x78000018)                                                               \
  X(ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE, 0x78000019)                                                             \
  X(ZE_RESULT_ERROR_OVERLAPPING_REGIONS, 0x7800001a)                                                                   \
  X(ZE_RESULT_ERROR_UNKNOWN, 0x7ffffffe)

// X(name, parameters...)
#define CANDOR_LEVEL_ZERO_FUNCTIONS(X)                                                                                 \
  X(zeInit, uint32_t)                                                                                                  \
  X(zeDriverGet, uint32_t*, Driver*)                                                                                   \
  X(zeDriverGetApiVersion, Driver, uint32_t*)                                                                          \
  X(zeDriverGetProperties, Driver, DriverProperties*)                                                                  \
  X(zeDeviceGet, Driver, uint32_t*, Device*)                                                                           \
  X(zeDeviceGetProperties, Device, DeviceProperties*)                                                                  \
  X(zeDeviceGetComputeProperties, Device, ComputeProperties*)                                                          \
  X(zeDeviceGetModuleProperties, Device, ModuleProperties*)                                                            \
  X(zeDeviceGetMemoryProperties, Device, uint32_t*, MemoryProperties*)                                                 \
  X(zeDeviceGetMemoryAccessProperties, Device, AccessProperties*)                                                      \
  X(zeDeviceGetCacheProperties, Device, uint32_t*, CacheProperties*)                                                   \
  X(zeDeviceGetCommandQueueGroupProperties, Device, uint32_t*, EngineProperties*)                                      \
  X(zeDeviceGetGlobalTimestamps, Device, uint64_t*, uint64_t*)                                                         \
  X(zeContextCreate, Driver, const ContextDescription*, Context*)                                                      \
  X(zeMemAllocHost, Context, const HostAllocation*, size_t, size_t, void**)                                            \
  X(zeMemAllocDevice, Context, const DeviceAllocation*, size_t, size_t, Device, void**)                                \
  X(zeMemAllocShared, Context, const DeviceAllocation*, const HostAllocation*, size_t, size_t, Device, void**)         \
  X(zeMemGetAddressRange, Context, const void*, void**, size_t*)                                                       \
  X(zeMemGetAllocProperties, Context, const void*, AllocationProperties*, Device*)                                     \
  X(zeMemFree, Context, void*)                                                                                         \
  X(zeModuleCreate, Context, Device, const ModuleDescription*, Module*, BuildLog*)                                     \
  X(zeModuleDestroy, Module)                                                                                           \
  X(zeModuleBuildLogGetString, BuildLog, size_t*, char*)                                                               \
  X(zeModuleBuildLogDestroy, BuildLog)                                                                                 \
  X(zeKernelCreate, Module, const KernelDescription*, Kernel*)                                                         \
  X(zeKernelGetName, Kernel, size_t*, char*)                                                                           \
  X(zeKernelGetProperties, Kernel, KernelProperties*)                                                                  \
  X(zeKernelSetIndirectAccess, Kernel, uint32_t)                                                                       \
  X(zeKernelSuggestGroupSize, Kernel, uint32_t, uint32_t, uint32_t, uint32_t*, uint32_t*, uint32_t*)                   \
  X(zeKernelSetGroupSize, Kernel, uint32_t, uint32_t, uint32_t)                                                        \
  X(zeKernelSetArgumentValue, Kernel, uint32_t, size_t, const void*)                                                   \
  X(zeKernelDestroy, Kernel)                                                                                           \
  X(zeCommandQueueExecuteCommandLists, Queue, uint32_t, List*, Fence)                                                  \
  X(zeCommandQueueDestroy, Queue)                                                                                      \
  X(zeCommandListCreate, Context, Device, const ListDescription*, List*)                                               \
  X(zeCommandListCreateImmediate, Context, Device, const QueueDescription*, List*)                                     \
  X(zeCommandListClose, List)                                                                                          \
  X(zeCommandListDestroy, List)                                                                                        \
  X(zeCommandListAppendBarrier, List, Event, uint32_t, Event*)                                                         \
  X(zeCommandListAppendLaunchKernel, List, Kernel, const GroupCount*, Event, uint32_t, Event*)                         \
  X(zeCommandListAppendMemoryCopy, List, void*, const void*, size_t, Event, uint32_t, Event*)                          \
  X(zeCommandListAppendMemoryFill, List, void*, const void*, size_t, size_t, Event, uint32_t, Event*)                  \
  X(zeCommandListAppendMemoryPrefetch, List, const void*, size_t)                                                      \
  X(zeCommandListAppendWriteGlobalTimestamp, List, uint64_t*, Event, uint32_t, Event*)                                 \
  X(zeEventPoolCreate, Context, const PoolDescription*, uint32_t, Device*, Pool*)                                      \
  X(zeEventCreate, Pool, const EventDescription*, Event*)                                                              \
  X(zeEventHostSynchronize, Event, uint64_t)                                                                           \
  X(zeEventQueryStatus, Event)                                                                                         \
  X(zeEventHostReset, Event)                                                                                           \
  X(zeEventDestroy, Event)

// These came with versions 1.3 to 1.7.
#define CANDOR_LEVEL_ZERO_NEWER_CONSTANTS(X) X(queue_in_order, ZE_COMMAND_QUEUE_FLAG_IN_ORDER, 2)
#define CANDOR_LEVEL_ZERO_NEWER_FUNCTIONS(X)                                                                           \
  X(zeDevicePciGetPropertiesExt, Device, PciProperties*)                                                               \
  X(zeCommandListHostSynchronize, List, uint64_t)

CANDOR_LEVEL_ZERO_NEWER_CONSTANTS(CANDOR_VENDOR_CONSTANT)

} // namespace candor::adapter::level_zero
