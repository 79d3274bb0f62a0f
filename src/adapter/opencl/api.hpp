// The part of OpenCL's API that Candor uses, declared here so that building needs no SDK.
// A test compares it with Khronos's headers.
#pragma once

#include "adapter/declarations.hpp"

struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_kernel;
struct _cl_mem;
struct _cl_platform_id;
struct _cl_program;

namespace candor::adapter::opencl {

using Result = int;
using Flags = uint64_t;
using Context = _cl_context*;
using Device = _cl_device_id*;
using Event = _cl_event*;
using Kernel = _cl_kernel*;
using Memory = _cl_mem*;
using Platform = _cl_platform_id*;
using Program = _cl_program*;
using Queue = _cl_command_queue*;

using ContextCallback = void (*)(const char*, const void*, size_t, void*);
using ProgramCallback = void (*)(Program, void*);
using EventCallback = void (*)(Event, int, void*);

// X(our name, the header's name, value)
#define CANDOR_OPENCL_CONSTANTS(X)                                                                                     \
  X(error_device_not_found, CL_DEVICE_NOT_FOUND, -1)                                                                   \
  X(error_allocation, CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                            \
  X(error_resources, CL_OUT_OF_RESOURCES, -5)                                                                          \
  X(error_host_memory, CL_OUT_OF_HOST_MEMORY, -6)                                                                      \
  X(error_in_wait_list, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -14)                                             \
  X(error_buffer_size, CL_INVALID_BUFFER_SIZE, -61)                                                                    \
  X(platform_version, CL_PLATFORM_VERSION, 2305)                                                                       \
  X(platform_name, CL_PLATFORM_NAME, 2306)                                                                             \
  X(platform_vendor, CL_PLATFORM_VENDOR, 2307)                                                                         \
  X(platform_extensions, CL_PLATFORM_EXTENSIONS, 2308)                                                                 \
  X(device_type_cpu, CL_DEVICE_TYPE_CPU, 2)                                                                            \
  X(device_type_gpu, CL_DEVICE_TYPE_GPU, 4)                                                                            \
  X(device_type_accelerator, CL_DEVICE_TYPE_ACCELERATOR, 8)                                                            \
  X(device_type, CL_DEVICE_TYPE, 0x1000)                                                                               \
  X(device_vendor_id, CL_DEVICE_VENDOR_ID, 0x1001)                                                                     \
  X(device_max_compute_units, CL_DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                                     \
  X(device_max_work_item_dimensions, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 0x1003)                                       \
  X(device_max_work_group_size, CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)                                                 \
  X(device_max_work_item_sizes, CL_DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)                                                 \
  X(device_preferred_vector_width_float, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, 0x100a)                               \
  X(device_max_clock_frequency, CL_DEVICE_MAX_CLOCK_FREQUENCY, 0x100c)                                                 \
  X(device_address_bits, CL_DEVICE_ADDRESS_BITS, 0x100d)                                                               \
  X(device_max_mem_alloc_size, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)                                                   \
  X(device_max_parameter_size, CL_DEVICE_MAX_PARAMETER_SIZE, 0x1017)                                                   \
  X(device_single_fp_config, CL_DEVICE_SINGLE_FP_CONFIG, 0x101b)                                                       \
  X(device_global_mem_cacheline_size, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE, 0x101d)                                     \
  X(device_global_mem_cache_size, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 0x101e)                                             \
  X(device_global_mem_size, CL_DEVICE_GLOBAL_MEM_SIZE, 0x101f)                                                         \
  X(device_local_mem_size, CL_DEVICE_LOCAL_MEM_SIZE, 0x1023)                                                           \
  X(device_error_correction_support, CL_DEVICE_ERROR_CORRECTION_SUPPORT, 0x1024)                                       \
  X(device_name, CL_DEVICE_NAME, 0x102b)                                                                               \
  X(device_vendor, CL_DEVICE_VENDOR, 0x102c)                                                                           \
  X(driver_version, CL_DRIVER_VERSION, 0x102d)                                                                         \
  X(device_version, CL_DEVICE_VERSION, 0x102f)                                                                         \
  X(device_extensions, CL_DEVICE_EXTENSIONS, 0x1030)                                                                   \
  X(device_double_fp_config, CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)                                                       \
  X(device_half_fp_config, CL_DEVICE_HALF_FP_CONFIG, 0x1033)                                                           \
  X(device_built_in_kernels, CL_DEVICE_BUILT_IN_KERNELS, 0x103f)                                                       \
  X(device_svm_capabilities, CL_DEVICE_SVM_CAPABILITIES, 0x1053)                                                       \
  X(device_il_version, CL_DEVICE_IL_VERSION, 0x105b)                                                                   \
  X(device_atomic_memory_capabilities, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 0x1063)                                   \
  X(device_atomic_fence_capabilities, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, 0x1064)                                     \
  X(device_generic_address_space, CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 0x1069)                                     \
  X(device_uuid, CL_DEVICE_UUID_KHR, 0x106a)                                                                           \
  X(device_pci_address, CL_DEVICE_PCI_BUS_INFO_KHR, 0x410f)                                                            \
  X(device_sub_group_sizes, CL_DEVICE_SUB_GROUP_SIZES_INTEL, 0x4108)                                                   \
  X(device_ip_version, CL_DEVICE_IP_VERSION_INTEL, 0x4250)                                                             \
  X(device_pci_id, CL_DEVICE_ID_INTEL, 0x4251)                                                                         \
  X(device_slices, CL_DEVICE_NUM_SLICES_INTEL, 0x4252)                                                                 \
  X(device_subslices_per_slice, CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL, 0x4253)                                      \
  X(device_units_per_subslice, CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL, 0x4254)                                          \
  X(device_threads_per_unit, CL_DEVICE_NUM_THREADS_PER_EU_INTEL, 0x4255)                                               \
  X(device_host_usm, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, 0x4190)                                                    \
  X(device_own_usm, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL, 0x4191)                                                   \
  X(device_shared_usm, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0x4192)                                  \
  X(device_system_usm, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL, 0x4194)                                         \
  X(fp_soft_float, CL_FP_SOFT_FLOAT, 64)                                                                               \
  X(fp_correctly_rounded_divide_sqrt, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128)                                        \
  X(atomic_order_acq_rel, CL_DEVICE_ATOMIC_ORDER_ACQ_REL, 2)                                                           \
  X(atomic_order_seq_cst, CL_DEVICE_ATOMIC_ORDER_SEQ_CST, 4)                                                           \
  X(atomic_scope_device, CL_DEVICE_ATOMIC_SCOPE_DEVICE, 32)                                                            \
  X(atomic_scope_all_devices, CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, 64)                                                  \
  X(usm_access, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL, 1)                                                              \
  X(usm_atomics, CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL, 2)                                                      \
  X(usm_concurrent_atomics, CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL, 8)                                \
  X(svm_coarse, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, 1)                                                                  \
  X(svm_fine, CL_DEVICE_SVM_FINE_GRAIN_BUFFER, 2)                                                                      \
  X(svm_system, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, 4)                                                                    \
  X(svm_atomics, CL_DEVICE_SVM_ATOMICS, 8)                                                                             \
  X(context_devices, CL_CONTEXT_DEVICES, 0x1081)                                                                       \
  X(context_platform, CL_CONTEXT_PLATFORM, 0x1084)                                                                     \
  X(queue_context, CL_QUEUE_CONTEXT, 0x1090)                                                                           \
  X(queue_device, CL_QUEUE_DEVICE, 0x1091)                                                                             \
  X(queue_properties, CL_QUEUE_PROPERTIES, 0x1093)                                                                     \
  X(queue_out_of_order, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 1)                                                     \
  X(queue_profiling_enable, CL_QUEUE_PROFILING_ENABLE, 2)                                                              \
  X(queue_priority, CL_QUEUE_PRIORITY_KHR, 0x1096)                                                                     \
  X(queue_priority_high, CL_QUEUE_PRIORITY_HIGH_KHR, 1)                                                                \
  X(queue_priority_low, CL_QUEUE_PRIORITY_LOW_KHR, 4)                                                                  \
  X(mem_read_write, CL_MEM_READ_WRITE, 1)                                                                              \
  X(mem_svm_fine_grain_buffer, CL_MEM_SVM_FINE_GRAIN_BUFFER, 1024)                                                     \
  X(mem_svm_atomics, CL_MEM_SVM_ATOMICS, 2048)                                                                         \
  X(mem_flags, CL_MEM_FLAGS, 0x1101)                                                                                   \
  X(mem_size, CL_MEM_SIZE, 0x1102)                                                                                     \
  X(mem_context, CL_MEM_CONTEXT, 0x1106)                                                                               \
  X(mem_associated_memobject, CL_MEM_ASSOCIATED_MEMOBJECT, 0x1107)                                                     \
  X(mem_offset, CL_MEM_OFFSET, 0x1108)                                                                                 \
  X(buffer_create_type_region, CL_BUFFER_CREATE_TYPE_REGION, 0x1220)                                                   \
  X(program_source, CL_PROGRAM_SOURCE, 0x1164)                                                                         \
  X(program_context, CL_PROGRAM_CONTEXT, 0x1161)                                                                       \
  X(invalid_kernel_name, CL_INVALID_KERNEL_NAME, -46)                                                                  \
  X(program_build_log, CL_PROGRAM_BUILD_LOG, 0x1183)                                                                   \
  X(program_binary_type, CL_PROGRAM_BINARY_TYPE, 0x1184)                                                               \
  X(binary_none, CL_PROGRAM_BINARY_TYPE_NONE, 0)                                                                       \
  X(binary_executable, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, 4)                                                           \
  X(kernel_function_name, CL_KERNEL_FUNCTION_NAME, 0x1190)                                                             \
  X(kernel_num_args, CL_KERNEL_NUM_ARGS, 0x1191)                                                                       \
  X(kernel_context, CL_KERNEL_CONTEXT, 0x1193)                                                                         \
  X(kernel_program, CL_KERNEL_PROGRAM, 0x1194)                                                                         \
  X(kernel_arg_address_qualifier, CL_KERNEL_ARG_ADDRESS_QUALIFIER, 0x1196)                                             \
  X(kernel_arg_type_name, CL_KERNEL_ARG_TYPE_NAME, 0x1198)                                                             \
  X(kernel_arg_type_qualifier, CL_KERNEL_ARG_TYPE_QUALIFIER, 0x1199)                                                   \
  X(kernel_arg_address_global, CL_KERNEL_ARG_ADDRESS_GLOBAL, 0x119b)                                                   \
  X(kernel_arg_address_constant, CL_KERNEL_ARG_ADDRESS_CONSTANT, 0x119d)                                               \
  X(kernel_arg_type_const, CL_KERNEL_ARG_TYPE_CONST, 1)                                                                \
  X(kernel_arg_info_not_available, CL_KERNEL_ARG_INFO_NOT_AVAILABLE, -19)                                              \
  X(kernel_work_group_size, CL_KERNEL_WORK_GROUP_SIZE, 0x11b0)                                                         \
  X(kernel_compile_work_group_size, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 0x11b1)                                         \
  X(kernel_private_mem_size, CL_KERNEL_PRIVATE_MEM_SIZE, 0x11b4)                                                       \
  X(kernel_svm_pointers, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0x11b6)                                                         \
  X(kernel_reaches_host_usm, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, 0x4200)                                   \
  X(kernel_reaches_device_usm, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL, 0x4201)                               \
  X(kernel_reaches_shared_usm, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, 0x4202)                               \
  X(event_status, CL_EVENT_COMMAND_EXECUTION_STATUS, 0x11d3)                                                           \
  X(complete, CL_COMPLETE, 0)                                                                                          \
  X(profiling_command_queued, CL_PROFILING_COMMAND_QUEUED, 0x1280)                                                     \
  X(profiling_command_submit, CL_PROFILING_COMMAND_SUBMIT, 0x1281)                                                     \
  X(profiling_command_end, CL_PROFILING_COMMAND_END, 0x1283)

CANDOR_OPENCL_CONSTANTS(CANDOR_VENDOR_CONSTANT)

#define CANDOR_OPENCL_ERRORS(X)                                                                                        \
  X(CL_DEVICE_NOT_FOUND, -1)                                                                                           \
  X(CL_DEVICE_NOT_AVAILABLE, -2)                                                                                       \
  X(CL_COMPILER_NOT_AVAILABLE, -3)                                                                                     \
  X(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                                              \
  X(CL_OUT_OF_RESOURCES, -5)                                                                                           \
  X(CL_OUT_OF_HOST_MEMORY, -6)                                                                                         \
  X(CL_PROFILING_INFO_NOT_AVAILABLE, -7)                                                                               \
  X(CL_MEM_COPY_OVERLAP, -8)                                                                                           \
  X(CL_BUILD_PROGRAM_FAILURE, -11)                                                                                     \
  X(CL_MAP_FAILURE, -12)                                                                                               \
  X(CL_MISALIGNED_SUB_BUFFER_OFFSET, -13)                                                                              \
  X(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -14)                                                                 \
  X(CL_COMPILE_PROGRAM_FAILURE, -15)                                                                                   \
  X(CL_LINKER_NOT_AVAILABLE, -16)                                                                                      \
  X(CL_LINK_PROGRAM_FAILURE, -17)                                                                                      \
  X(CL_KERNEL_ARG_INFO_NOT_AVAILABLE, -19)                                                                             \
  X(CL_INVALID_VALUE, -30)                                                                                             \
  X(CL_INVALID_DEVICE_TYPE, -31)                                                                                       \
  X(CL_INVALID_PLATFORM, -32)                                                                                          \
  X(CL_INVALID_DEVICE, -33)                                                                                            \
  X(CL_INVALID_CONTEXT, -34)                                                                                           \
  X(CL_INVALID_QUEUE_PROPERTIES, -35)                                                                                  \
  X(CL_INVALID_COMMAND_QUEUE, -36)                                                                                     \
  X(CL_INVALID_HOST_PTR, -37)                                                                                          \
  X(CL_INVALID_MEM_OBJECT, -38)                                                                                        \
  X(CL_INVALID_BINARY, -42)                                                                                            \
  X(CL_INVALID_BUILD_OPTIONS, -43)                                                                                     \
  X(CL_INVALID_PROGRAM, -44)                                                                                           \
  X(CL_INVALID_PROGRAM_EXECUTABLE, -45)                                                                                \
  X(CL_INVALID_KERNEL_NAME, -46)                                                                                       \
  X(CL_INVALID_KERNEL_DEFINITION, -47)                                                                                 \
  X(CL_INVALID_KERNEL, -48)                                                                                            \
  X(CL_INVALID_ARG_INDEX, -49)                                                                                         \
  X(CL_INVALID_ARG_VALUE, -50)                                                                                         \
  X(CL_INVALID_ARG_SIZE, -51)                                                                                          \
  X(CL_INVALID_KERNEL_ARGS, -52)                                                                                       \
  X(CL_INVALID_WORK_DIMENSION, -53)                                                                                    \
  X(CL_INVALID_WORK_GROUP_SIZE, -54)                                                                                   \
  X(CL_INVALID_WORK_ITEM_SIZE, -55)                                                                                    \
  X(CL_INVALID_GLOBAL_OFFSET, -56)                                                                                     \
  X(CL_INVALID_EVENT_WAIT_LIST, -57)                                                                                   \
  X(CL_INVALID_EVENT, -58)                                                                                             \
  X(CL_INVALID_OPERATION, -59)                                                                                         \
  X(CL_INVALID_BUFFER_SIZE, -61)                                                                                       \
  X(CL_INVALID_GLOBAL_WORK_SIZE, -63)                                                                                  \
  X(CL_INVALID_PROPERTY, -64)                                                                                          \
  X(CL_INVALID_COMPILER_OPTIONS, -66)                                                                                  \
  X(CL_INVALID_LINKER_OPTIONS, -67)                                                                                    \
  X(CL_INVALID_DEVICE_QUEUE, -70)                                                                                      \
  X(CL_INVALID_SPEC_ID, -71)                                                                                           \
  X(CL_MAX_SIZE_RESTRICTION_EXCEEDED, -72)                                                                             \
  X(CL_PLATFORM_NOT_FOUND_KHR, -1001)

// X(name, parameters...): these return a Result.
#define CANDOR_OPENCL_FUNCTIONS(X)                                                                                     \
  X(clGetPlatformIDs, unsigned, Platform*, unsigned*)                                                                  \
  X(clGetPlatformInfo, Platform, unsigned, size_t, void*, size_t*)                                                     \
  X(clGetDeviceIDs, Platform, Flags, unsigned, Device*, unsigned*)                                                     \
  X(clGetDeviceInfo, Device, unsigned, size_t, void*, size_t*)                                                         \
  X(clGetContextInfo, Context, unsigned, size_t, void*, size_t*)                                                       \
  X(clRetainContext, Context)                                                                                          \
  X(clReleaseContext, Context)                                                                                         \
  X(clGetCommandQueueInfo, Queue, unsigned, size_t, void*, size_t*)                                                    \
  X(clRetainCommandQueue, Queue)                                                                                       \
  X(clReleaseCommandQueue, Queue)                                                                                      \
  X(clFlush, Queue)                                                                                                    \
  X(clFinish, Queue)                                                                                                   \
  X(clGetMemObjectInfo, Memory, unsigned, size_t, void*, size_t*)                                                      \
  X(clRetainMemObject, Memory)                                                                                         \
  X(clReleaseMemObject, Memory)                                                                                        \
  X(clBuildProgram, Program, unsigned, const Device*, const char*, ProgramCallback, void*)                             \
  X(clCompileProgram, Program, unsigned, const Device*, const char*, unsigned, const Program*, const char**,           \
    ProgramCallback, void*)                                                                                            \
  X(clGetProgramInfo, Program, unsigned, size_t, void*, size_t*)                                                       \
  X(clGetProgramBuildInfo, Program, Device, unsigned, size_t, void*, size_t*)                                          \
  X(clRetainProgram, Program)                                                                                          \
  X(clReleaseProgram, Program)                                                                                         \
  X(clGetKernelInfo, Kernel, unsigned, size_t, void*, size_t*)                                                         \
  X(clGetKernelArgInfo, Kernel, unsigned, unsigned, size_t, void*, size_t*)                                            \
  X(clGetKernelWorkGroupInfo, Kernel, Device, unsigned, size_t, void*, size_t*)                                        \
  X(clSetKernelArg, Kernel, unsigned, size_t, const void*)                                                             \
  X(clSetKernelArgSVMPointer, Kernel, unsigned, const void*)                                                           \
  X(clSetKernelExecInfo, Kernel, unsigned, size_t, const void*)                                                        \
  X(clRetainKernel, Kernel)                                                                                            \
  X(clReleaseKernel, Kernel)                                                                                           \
  X(clWaitForEvents, unsigned, const Event*)                                                                           \
  X(clGetEventInfo, Event, unsigned, size_t, void*, size_t*)                                                           \
  X(clGetEventProfilingInfo, Event, unsigned, size_t, void*, size_t*)                                                  \
  X(clSetEventCallback, Event, int, EventCallback, void*)                                                              \
  X(clRetainEvent, Event)                                                                                              \
  X(clReleaseEvent, Event)                                                                                             \
  X(clEnqueueNDRangeKernel, Queue, Kernel, unsigned, const size_t*, const size_t*, const size_t*, unsigned,            \
    const Event*, Event*)                                                                                              \
  X(clEnqueueReadBuffer, Queue, Memory, unsigned, size_t, size_t, void*, unsigned, const Event*, Event*)               \
  X(clEnqueueWriteBuffer, Queue, Memory, unsigned, size_t, size_t, const void*, unsigned, const Event*, Event*)        \
  X(clEnqueueCopyBuffer, Queue, Memory, Memory, size_t, size_t, size_t, unsigned, const Event*, Event*)                \
  X(clEnqueueFillBuffer, Queue, Memory, const void*, size_t, size_t, size_t, unsigned, const Event*, Event*)           \
  X(clEnqueueSVMMemcpy, Queue, unsigned, void*, const void*, size_t, unsigned, const Event*, Event*)                   \
  X(clEnqueueSVMMemFill, Queue, void*, const void*, size_t, size_t, unsigned, const Event*, Event*)                    \
  X(clEnqueueMarkerWithWaitList, Queue, unsigned, const Event*, Event*)                                                \
  X(clEnqueueBarrierWithWaitList, Queue, unsigned, const Event*, Event*)

// X(name, result, parameters...): these have one more parameter, for their Result.
#define CANDOR_OPENCL_CREATE_FUNCTIONS(X)                                                                              \
  X(clCreateContext, Context, const intptr_t*, unsigned, const Device*, ContextCallback, void*)                        \
  X(clCreateCommandQueue, Queue, Context, Device, Flags)                                                               \
  X(clCreateCommandQueueWithProperties, Queue, Context, Device, const Flags*)                                          \
  X(clCreateBuffer, Memory, Context, Flags, size_t, void*)                                                             \
  X(clCreateSubBuffer, Memory, Memory, Flags, unsigned, const void*)                                                   \
  X(clCreateProgramWithSource, Program, Context, unsigned, const char**, const size_t*)                                \
  X(clCreateProgramWithIL, Program, Context, const void*, size_t)                                                      \
  X(clCreateProgramWithBuiltInKernels, Program, Context, unsigned, const Device*, const char*)                         \
  X(clLinkProgram, Program, Context, unsigned, const Device*, const char*, unsigned, const Program*, ProgramCallback,  \
    void*)                                                                                                             \
  X(clCreateKernel, Kernel, Program, const char*)

// X(name, result, parameters...): these give no Result.
#define CANDOR_OPENCL_OTHERS(X)                                                                                        \
  X(clGetExtensionFunctionAddressForPlatform, void*, Platform, const char*)                                            \
  X(clSVMAlloc, void*, Context, Flags, size_t, unsigned)                                                               \
  X(clSVMFree, void, Context, void*)

// These belong to cl_intel_unified_shared_memory, and each platform has its own addresses for them.
#define CANDOR_OPENCL_USM_FUNCTIONS(X)                                                                                 \
  X(clMemBlockingFreeINTEL, Context, void*)                                                                            \
  X(clSetKernelArgMemPointerINTEL, Kernel, unsigned, const void*)                                                      \
  X(clEnqueueMemcpyINTEL, Queue, unsigned, void*, const void*, size_t, unsigned, const Event*, Event*)                 \
  X(clEnqueueMemFillINTEL, Queue, void*, const void*, size_t, size_t, unsigned, const Event*, Event*)

#define CANDOR_OPENCL_USM_MAKERS(X)                                                                                    \
  X(clHostMemAllocINTEL, void*, Context, const Flags*, size_t, unsigned)                                               \
  X(clDeviceMemAllocINTEL, void*, Context, Device, const Flags*, size_t, unsigned)                                     \
  X(clSharedMemAllocINTEL, void*, Context, Device, const Flags*, size_t, unsigned)

} // namespace candor::adapter::opencl
