// The part of HIP's API that Candor uses, declared here so that building needs no SDK.
// A test compares it with hip_runtime_api.h.
#pragma once

#include "adapter/declarations.hpp"

struct ihipCtx_t;
struct ihipEvent_t;
struct ihipGraph;
struct hipGraphExec;
struct ihipModule_t;
struct ihipModuleSymbol_t;
struct ihipStream_t;

namespace candor::adapter::hip {

using Result = int;
using Device = int;
using Context = ihipCtx_t*;
using Event = ihipEvent_t*;
using Function = ihipModuleSymbol_t*;
using Graph = ihipGraph*;
using ExecutableGraph = hipGraphExec*;
using Module = ihipModule_t*;
using Stream = ihipStream_t*;

// hipUUID
struct Uuid {
  char bytes[16];
};

/// hipDeviceProp_t had this layout in ROCm 5. Later releases keep it as hipDeviceProp_tR0000, behind the same symbol.
struct Properties {
  char name[256];
  size_t total_global_mem;
  size_t shared_mem_per_block;
  int regs_per_block;
  int warp_size;
  int max_threads_per_block;
  int max_threads_dim[3];
  int max_grid_size[3];
  int clock_rate;
  int memory_clock_rate;
  int memory_bus_width;
  int unused_1[2];
  int major;
  int minor;
  int multi_processor_count;
  int l2_cache_size;
  int unused_2[5];
  int pci_domain_id;
  int pci_bus_id;
  int pci_device_id;
  int unused_3[5];
  char gcn_arch_name[256];
  int unused_4[22];
  int ecc_enabled;
  int unused_5[7];
  int managed_memory;
  int direct_managed_mem_access_from_host;
  int concurrent_managed_access;
  int pageable_memory_access;
  int unused_6;
};

// X(our name, the header's name, value)
#define CANDOR_HIP_CONSTANTS(X)                                                                                        \
  X(error_out_of_memory, hipErrorOutOfMemory, 2)                                                                       \
  X(error_deinitialized, hipErrorDeinitialized, 4)                                                                     \
  X(error_no_device, hipErrorNoDevice, 100)                                                                            \
  X(error_ecc, hipErrorECCNotCorrectable, 214)                                                                         \
  X(error_not_found, hipErrorNotFound, 500)                                                                            \
  X(error_not_ready, hipErrorNotReady, 600)                                                                            \
  X(error_illegal_address, hipErrorIllegalAddress, 700)                                                                \
  X(error_launch_timeout, hipErrorLaunchTimeOut, 702)                                                                  \
  X(error_peer_enabled, hipErrorPeerAccessAlreadyEnabled, 704)                                                         \
  X(error_assert, hipErrorAssert, 710)                                                                                 \
  X(error_launch_failed, hipErrorLaunchFailure, 719)                                                                   \
  X(peer_atomics, hipDevP2PAttrNativeAtomicSupported, 2)                                                               \
  X(function_max_threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                                                 \
  X(function_private_bytes, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)                                                    \
  X(function_registers, HIP_FUNC_ATTRIBUTE_NUM_REGS, 4)                                                                \
  X(stream_non_blocking, hipStreamNonBlocking, 1)                                                                      \
  X(capture_relaxed, hipStreamCaptureModeRelaxed, 2)                                                                   \
  X(event_disable_timing, hipEventDisableTiming, 2)                                                                    \
  X(attach_global, hipMemAttachGlobal, 1)                                                                              \
  X(host_alloc_portable, hipHostMallocPortable, 1)                                                                     \
  X(host_alloc_coherent, hipHostMallocCoherent, 0x40000000)                                                            \
  X(copy_any_direction, hipMemcpyDefault, 4)                                                                           \
  X(launch_buffer, HIP_LAUNCH_PARAM_BUFFER_POINTER, 1)                                                                 \
  X(launch_buffer_size, HIP_LAUNCH_PARAM_BUFFER_SIZE, 2)                                                               \
  X(launch_end, HIP_LAUNCH_PARAM_END, 3)

CANDOR_HIP_CONSTANTS(CANDOR_VENDOR_CONSTANT)

// X(name, parameters...)
#define CANDOR_HIP_FUNCTIONS(X)                                                                                        \
  X(hipInit, unsigned)                                                                                                 \
  X(hipRuntimeGetVersion, int*)                                                                                        \
  X(hipGetDeviceCount, int*)                                                                                           \
  X(hipGetDeviceProperties, Properties*, int)                                                                          \
  X(hipDeviceGetUuid, Uuid*, Device)                                                                                   \
  X(hipDeviceCanAccessPeer, int*, int, int)                                                                            \
  X(hipDeviceGetP2PAttribute, int*, int, int, int)                                                                     \
  X(hipDeviceEnablePeerAccess, int, unsigned)                                                                          \
  X(hipDeviceDisablePeerAccess, int)                                                                                   \
  X(hipGetDevice, int*)                                                                                                \
  X(hipSetDevice, int)                                                                                                 \
  X(hipDevicePrimaryCtxRetain, Context*, Device)                                                                       \
  X(hipMemGetInfo, size_t*, size_t*)                                                                                   \
  X(hipMalloc, void**, size_t)                                                                                         \
  X(hipMallocManaged, void**, size_t, unsigned)                                                                        \
  X(hipHostMalloc, void**, size_t, unsigned)                                                                           \
  X(hipMemGetAddressRange, void**, size_t*, void*)                                                                     \
  X(hipFree, void*)                                                                                                    \
  X(hipHostFree, void*)                                                                                                \
  X(hipMemcpyAsync, void*, const void*, size_t, int, Stream)                                                           \
  X(hipMemcpy2DAsync, void*, size_t, const void*, size_t, size_t, size_t, int, Stream)                                 \
  X(hipMemsetD8Async, void*, unsigned char, size_t, Stream)                                                            \
  X(hipMemsetD16Async, void*, unsigned short, size_t, Stream)                                                          \
  X(hipMemsetD32Async, void*, int, size_t, Stream)                                                                     \
  X(hipMemPrefetchAsync, const void*, size_t, int, Stream)                                                             \
  X(hipModuleLoadData, Module*, const void*)                                                                           \
  X(hipModuleGetFunction, Function*, Module, const char*)                                                              \
  X(hipFuncGetAttribute, int*, int, Function)                                                                          \
  X(hipModuleLaunchKernel, Function, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream,     \
    void**, void**)                                                                                                    \
  X(hipStreamCreateWithFlags, Stream*, unsigned)                                                                       \
  X(hipStreamCreateWithPriority, Stream*, unsigned, int)                                                               \
  X(hipDeviceGetStreamPriorityRange, int*, int*)                                                                       \
  X(hipStreamSynchronize, Stream)                                                                                      \
  X(hipStreamQuery, Stream)                                                                                            \
  X(hipStreamWaitEvent, Stream, Event, unsigned)                                                                       \
  X(hipStreamBeginCapture, Stream, int)                                                                                \
  X(hipStreamEndCapture, Stream, Graph*)                                                                               \
  X(hipGraphInstantiateWithFlags, ExecutableGraph*, Graph, unsigned long long)                                         \
  X(hipGraphLaunch, ExecutableGraph, Stream)                                                                           \
  X(hipGraphDestroy, Graph)                                                                                            \
  X(hipGraphExecDestroy, ExecutableGraph)                                                                              \
  X(hipEventCreateWithFlags, Event*, unsigned)                                                                         \
  X(hipEventRecord, Event, Stream)                                                                                     \
  X(hipEventSynchronize, Event)                                                                                        \
  X(hipEventQuery, Event)                                                                                              \
  X(hipEventElapsedTime, float*, Event, Event)

// These came with ROCm 5.6.
#define CANDOR_HIP_NEWER_FUNCTIONS(X) X(hipStreamGetDevice, Stream, Device*)

// X(name, result, parameters...)
#define CANDOR_HIP_OTHERS(X)                                                                                           \
  X(hipGetErrorName, const char*, Result)                                                                              \
  X(hipGetLastError, Result)                                                                                           \
  X(hipGetErrorString, const char*, Result)

} // namespace candor::adapter::hip
