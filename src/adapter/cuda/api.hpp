// The part of CUDA's driver API that Candor uses, declared here so that building needs no toolkit.
// A test compares it with cuda.h where there is one.
#pragma once

#include "adapter/declarations.hpp"

struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUgraph_st;
struct CUgraphExec_st;
struct CUlinkState_st;
struct CUmod_st;
struct CUstream_st;

namespace candor::adapter::cuda {

using Result = int;
using Device = int;
using Address = unsigned long long;
using Context = CUctx_st*;
using Event = CUevent_st*;
using Function = CUfunc_st*;
using Graph = CUgraph_st*;
using ExecutableGraph = CUgraphExec_st*;
using Linker = CUlinkState_st*;
using Module = CUmod_st*;
using Stream = CUstream_st*;

/// CUuuid
struct Uuid {
  char bytes[16];
};

/// CUDA_MEMCPY2D
struct Copy2d {
  struct Side {
    size_t x;
    size_t y;
    int memory_type;
    const void* host;
    Address device;
    void* array;
    size_t pitch;
  };

  Side from;
  Side to;
  size_t width;
  size_t height;
};

// X(our name, cuda.h's name, value)
#define CANDOR_CUDA_CONSTANTS(X)                                                                                       \
  X(success, CUDA_SUCCESS, 0)                                                                                          \
  X(error_out_of_memory, CUDA_ERROR_OUT_OF_MEMORY, 2)                                                                  \
  X(error_deinitialized, CUDA_ERROR_DEINITIALIZED, 4)                                                                  \
  X(error_stub_library, CUDA_ERROR_STUB_LIBRARY, 34)                                                                   \
  X(error_ecc, CUDA_ERROR_ECC_UNCORRECTABLE, 214)                                                                      \
  X(error_nvlink, CUDA_ERROR_NVLINK_UNCORRECTABLE, 220)                                                                \
  X(error_contained, CUDA_ERROR_CONTAINED, 226)                                                                        \
  X(error_not_ready, CUDA_ERROR_NOT_READY, 600)                                                                        \
  X(error_illegal_address, CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                                            \
  X(error_launch_timeout, CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                                              \
  X(error_peer_enabled, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, 704)                                                   \
  X(error_assert, CUDA_ERROR_ASSERT, 710)                                                                              \
  X(error_hardware_stack, CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                                                        \
  X(error_launch_failed, CUDA_ERROR_LAUNCH_FAILED, 719)                                                                \
  X(error_tensor_memory, CUDA_ERROR_TENSOR_MEMORY_LEAK, 721)                                                           \
  X(error_mps_terminated, CUDA_ERROR_MPS_CLIENT_TERMINATED, 810)                                                       \
  X(error_external_device, CUDA_ERROR_EXTERNAL_DEVICE, 911)                                                            \
  X(peer_atomics, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, 3)                                                  \
  X(max_threads_per_block, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                               \
  X(max_block_x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                                                               \
  X(max_grid_x, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                                                 \
  X(clock_rate, CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                                                                    \
  X(multiprocessor_count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                \
  X(ecc_enabled, CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 32)                                                                  \
  X(pci_bus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 33)                                                                       \
  X(pci_device, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 34)                                                                 \
  X(pci_domain, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 50)                                                                 \
  X(memory_clock_rate, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36)                                                      \
  X(memory_bus_width, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)                                                 \
  X(pci_ids, CU_DEVICE_ATTRIBUTE_GPU_PCI_DEVICE_ID, 139)                                                               \
  X(l2_cache_size, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                                              \
  X(capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                                \
  X(capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                                \
  X(managed_memory, CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 83)                                                            \
  X(host_native_atomics, CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, 86)                                         \
  X(pageable_memory_access, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88)                                            \
  X(concurrent_managed_access, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)                                      \
  X(max_shared_memory_opt_in, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                               \
  X(function_max_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                  \
  X(function_static_shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                                                    \
  X(function_private_bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                                     \
  X(function_registers, CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                                                 \
  X(function_max_dynamic_shared, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)                                   \
  X(jit_info_log, CU_JIT_INFO_LOG_BUFFER, 3)                                                                           \
  X(jit_info_log_size, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, 4)                                                           \
  X(jit_verbose_log, CU_JIT_LOG_VERBOSE, 12)                                                                           \
  X(jit_error_log, CU_JIT_ERROR_LOG_BUFFER, 5)                                                                         \
  X(jit_error_log_size, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6)                                                         \
  X(jit_input_ptx, CU_JIT_INPUT_PTX, 1)                                                                                \
  X(launch_buffer_pointer, CU_LAUNCH_PARAM_BUFFER_POINTER, 1)                                                          \
  X(launch_buffer_size, CU_LAUNCH_PARAM_BUFFER_SIZE, 2)                                                                \
  X(stream_non_blocking, CU_STREAM_NON_BLOCKING, 1)                                                                    \
  X(capture_relaxed, CU_STREAM_CAPTURE_MODE_RELAXED, 2)                                                                \
  X(event_disable_timing, CU_EVENT_DISABLE_TIMING, 2)                                                                  \
  X(attach_global, CU_MEM_ATTACH_GLOBAL, 1)                                                                            \
  X(host_alloc_portable, CU_MEMHOSTALLOC_PORTABLE, 1)                                                                  \
  X(memory_type_unified, CU_MEMORYTYPE_UNIFIED, 4)

CANDOR_CUDA_CONSTANTS(CANDOR_VENDOR_CONSTANT)

// X(name in the documentation, suffix of the symbol, parameters...)
#define CANDOR_CUDA_FUNCTIONS(X)                                                                                       \
  X(cuInit, , unsigned)                                                                                                \
  X(cuDriverGetVersion, , int*)                                                                                        \
  X(cuGetErrorName, , Result, const char**)                                                                            \
  X(cuGetErrorString, , Result, const char**)                                                                          \
  X(cuDeviceGetCount, , int*)                                                                                          \
  X(cuDeviceGet, , Device*, int)                                                                                       \
  X(cuDeviceGetName, , char*, int, Device)                                                                             \
  X(cuDeviceGetAttribute, , int*, int, Device)                                                                         \
  X(cuDeviceTotalMem, _v2, size_t*, Device)                                                                            \
  X(cuDeviceGetUuid, _v2, Uuid*, Device)                                                                               \
  X(cuDeviceCanAccessPeer, , int*, Device, Device)                                                                     \
  X(cuDeviceGetP2PAttribute, , int*, int, Device, Device)                                                              \
  X(cuCtxEnablePeerAccess, , Context, unsigned)                                                                        \
  X(cuCtxDisablePeerAccess, , Context)                                                                                 \
  X(cuDevicePrimaryCtxRetain, , Context*, Device)                                                                      \
  X(cuCtxGetCurrent, , Context*)                                                                                       \
  X(cuCtxSetCurrent, , Context)                                                                                        \
  X(cuCtxGetDevice, , Device*)                                                                                         \
  X(cuMemGetAddressRange, _v2, Address*, size_t*, Address)                                                             \
  X(cuMemGetInfo, _v2, size_t*, size_t*)                                                                               \
  X(cuMemAlloc, _v2, Address*, size_t)                                                                                 \
  X(cuMemAllocManaged, , Address*, size_t, unsigned)                                                                   \
  X(cuMemHostAlloc, , void**, size_t, unsigned)                                                                        \
  X(cuMemFree, _v2, Address)                                                                                           \
  X(cuMemFreeHost, , void*)                                                                                            \
  X(cuMemcpyAsync, , Address, Address, size_t, Stream)                                                                 \
  X(cuMemcpy2DAsync, _v2, const Copy2d*, Stream)                                                                       \
  X(cuMemsetD8Async, , Address, unsigned char, size_t, Stream)                                                         \
  X(cuMemsetD16Async, , Address, unsigned short, size_t, Stream)                                                       \
  X(cuMemsetD32Async, , Address, unsigned, size_t, Stream)                                                             \
  X(cuMemPrefetchAsync, , Address, size_t, Device, Stream)                                                             \
  X(cuLinkCreate, _v2, unsigned, int*, void**, Linker*)                                                                \
  X(cuLinkAddData, _v2, Linker, int, void*, size_t, const char*, unsigned, int*, void**)                               \
  X(cuLinkComplete, , Linker, void**, size_t*)                                                                         \
  X(cuLinkDestroy, , Linker)                                                                                           \
  X(cuModuleLoadDataEx, , Module*, const void*, unsigned, int*, void**)                                                \
  X(cuModuleGetFunction, , Function*, Module, const char*)                                                             \
  X(cuFuncGetModule, , Module*, Function)                                                                              \
  X(cuFuncGetAttribute, , int*, int, Function)                                                                         \
  X(cuFuncSetAttribute, , Function, int, int)                                                                          \
  X(cuLaunchKernel, , Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream, void**,  \
    void**)                                                                                                            \
  X(cuStreamCreate, , Stream*, unsigned)                                                                               \
  X(cuStreamCreateWithPriority, , Stream*, unsigned, int)                                                              \
  X(cuCtxGetStreamPriorityRange, , int*, int*)                                                                         \
  X(cuStreamGetCtx, , Stream, Context*)                                                                                \
  X(cuStreamSynchronize, , Stream)                                                                                     \
  X(cuStreamQuery, , Stream)                                                                                           \
  X(cuStreamWaitEvent, , Stream, Event, unsigned)                                                                      \
  X(cuStreamBeginCapture, _v2, Stream, int)                                                                            \
  X(cuStreamEndCapture, , Stream, Graph*)                                                                              \
  X(cuGraphInstantiateWithFlags, , ExecutableGraph*, Graph, unsigned long long)                                        \
  X(cuGraphLaunch, , ExecutableGraph, Stream)                                                                          \
  X(cuGraphDestroy, , Graph)                                                                                           \
  X(cuGraphExecDestroy, , ExecutableGraph)                                                                             \
  X(cuEventCreate, , Event*, unsigned)                                                                                 \
  X(cuEventRecord, , Event, Stream)                                                                                    \
  X(cuEventSynchronize, , Event)                                                                                       \
  X(cuEventQuery, , Event)                                                                                             \
  X(cuEventElapsedTime, , float*, Event, Event)

// The first of these came with CUDA 12.0, and the others with 12.4.
#define CANDOR_CUDA_NEWER_FUNCTIONS(X)                                                                                 \
  X(cuCtxGetId, , Context, unsigned long long*)                                                                        \
  X(cuFuncGetName, , const char**, Function)                                                                           \
  X(cuFuncGetParamInfo, , Function, size_t, size_t*, size_t*)

} // namespace candor::adapter::cuda
