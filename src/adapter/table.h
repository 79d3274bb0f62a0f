/* The whole interface between the runtime and a backend. An adapter is a shared library that exports
 * `candor_adapter_table`. A change to the table raises CANDOR_ADAPTER_VERSION.
 *
 * The runtime has checked all arguments against `candor_device_info`, and gives each stream its commands from one
 * thread at a time. All other calls may come from several threads at once.
 * Axis 0 is the dimension that varies fastest, which SYCL numbers last. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CANDOR_ADAPTER_VERSION 4

enum candor_error_kind {
  CANDOR_ERROR_OTHER,
  CANDOR_ERROR_ABSENT, /* the vendor's library cannot be loaded */
  CANDOR_ERROR_OUT_OF_MEMORY,
  CANDOR_ERROR_DEVICE_FAULT, /* caused by earlier work, not by this call */
  CANDOR_ERROR_BUILD,
  CANDOR_ERROR_UNSUPPORTED,
  CANDOR_ERROR_INVALID,  /* a native object, or a parameter for one, is not what it should be */
  CANDOR_ERROR_NO_THREAD /* the system refuses to start another thread */
};

struct candor_error {
  enum candor_error_kind kind;
  int64_t number;     /* the driver's error number */
  const char* name;   /* that number's name, or null if the failure is not the driver's */
  const char* call;   /* the driver's function that failed */
  const char* detail; /* a description, a build log or the text of `dlerror`; never shortened */
};

/* A status is null for success. The adapter owns an error, which is valid until the thread's next call to it. */
typedef const struct candor_error* candor_status;

typedef struct candor_session_t* candor_session; /* an opened device */
typedef struct candor_memory_t* candor_memory;   /* a buffer's storage */
typedef struct candor_stream_t* candor_stream;   /* runs its commands in order */
typedef struct candor_event_t* candor_event;     /* a point in a stream */
typedef struct candor_kernel_t* candor_kernel;
typedef struct candor_graph_t* candor_graph; /* commands that a stream takes as one */

/* One of the driver's own handles. A candor_memory and a candor_kernel are such handles too. */
typedef uintptr_t candor_native;

/* A place in a buffer's storage. If `memory` is null, `offset` is an address in USM or in ordinary host memory. */
struct candor_place {
  candor_memory memory;
  uint64_t offset;
};

enum candor_device_type { CANDOR_DEVICE_CPU, CANDOR_DEVICE_GPU, CANDOR_DEVICE_ACCELERATOR };

/* The kind of code that a device runs. A device that sets `no_kernels` may have none. */
enum candor_target_family {
  CANDOR_TARGET_NONE,
  CANDOR_TARGET_CPU,
  CANDOR_TARGET_PTX,
  CANDOR_TARGET_AMDGCN,
  CANDOR_TARGET_SPIRV
};

enum candor_usm_kind { CANDOR_USM_HOST, CANDOR_USM_DEVICE, CANDOR_USM_SHARED };

enum candor_feature {
  CANDOR_FEATURE_FP64 = 1 << 0,
  CANDOR_FEATURE_ATOMIC64 = 1 << 1,
  CANDOR_FEATURE_PROFILING = 1 << 2,
  CANDOR_FEATURE_USM_DEVICE = 1 << 3,
  CANDOR_FEATURE_USM_HOST = 1 << 4,
  CANDOR_FEATURE_USM_SHARED = 1 << 5,
  CANDOR_FEATURE_USM_ATOMIC_HOST = 1 << 6,
  CANDOR_FEATURE_USM_ATOMIC_SHARED = 1 << 7,
  CANDOR_FEATURE_USM_SYSTEM = 1 << 8,
  CANDOR_FEATURE_ERROR_CORRECTION = 1 << 9,
  /* The device works in host memory, so buffers need no storage of their own on it. */
  CANDOR_FEATURE_HOST_MEMORY = 1 << 10,
  /* A copy with ordinary host memory, or within host memory, may return only once the stream has run it. */
  CANDOR_FEATURE_HOST_COPIES_BLOCK = 1 << 11,
  /* The driver does not report a kernel's largest work-group, so each kernel must support the device's largest. */
  CANDOR_FEATURE_NO_KERNEL_LIMITS = 1 << 12,
  CANDOR_FEATURE_FP16 = 1 << 13,
  CANDOR_FEATURE_FREE_MEMORY = 1 << 14, /* the entry `free_memory` works */
  /* A prefetch may block too, and shared USM counts as host memory in a copy. */
  CANDOR_FEATURE_SHARED_USM_BLOCKS = 1 << 15,
  /* Any copy or fill may return only once the stream has run it. */
  CANDOR_FEATURE_ALL_COPIES_BLOCK = 1 << 16,
  /* A kernel's atomic on host USM may fault or be lost, even if the host does not touch that memory. */
  CANDOR_FEATURE_NO_ATOMICS_ON_HOST_USM = 1 << 17
};

/* These bits are in the order of `sycl::info::fp_config`. */
enum candor_fp_trait {
  CANDOR_FP_DENORM = 1 << 0,
  CANDOR_FP_INF_NAN = 1 << 1,
  CANDOR_FP_ROUND_TO_NEAREST = 1 << 2,
  CANDOR_FP_ROUND_TO_ZERO = 1 << 3,
  CANDOR_FP_ROUND_TO_INF = 1 << 4,
  CANDOR_FP_FMA = 1 << 5,
  CANDOR_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 6,
  CANDOR_FP_SOFT_FLOAT = 1 << 7
};

/* Every device has the relaxed order, and the scopes up to a work-group. */
enum candor_atomic_trait {
  CANDOR_ATOMIC_ACQ_REL = 1 << 0,
  CANDOR_ATOMIC_SEQ_CST = 1 << 1,
  CANDOR_ATOMIC_DEVICE_SCOPE = 1 << 2,
  CANDOR_ATOMIC_SYSTEM_SCOPE = 1 << 3
};

/* The features that kernels from candor-lower may rely on. */
struct candor_capabilities {
  uint32_t fp16; /* these three are sets of candor_fp_trait, and count only if the device has the type */
  uint32_t fp32;
  uint32_t fp64;
  uint32_t atomics; /* these two are sets of candor_atomic_trait */
  uint32_t fences;
};

enum candor_peer_trait { CANDOR_PEER_ACCESS = 1 << 0, CANDOR_PEER_ATOMICS = 1 << 1 };

/* Details of a GPU that only users' queries need. Each is 0 if the driver does not report it. */
struct candor_hardware {
  uint32_t version; /* NVIDIA's compute capability times 10, or Intel's IP version */
  uint32_t memory_clock_mhz;
  uint32_t memory_bus_bits;
  uint32_t device_id; /* a GPU's device id on the PCI bus, or a CPU's signature */
  /* The rest is for Intel's GPUs, whose compute units are their execution units. */
  uint32_t slices;
  uint32_t subslices_per_slice;
  uint32_t units_per_subslice;
  uint32_t threads_per_unit;
  uint32_t simd_width;
};

/* The strings in the next two structures must stay valid for the life of the process. */
struct candor_platform_info {
  const char* name;
  const char* vendor;
  const char* version;
  uint32_t device_count;
  const char* extensions; /* separated by spaces; may be null */
  candor_native native;
};

struct candor_device_info {
  const char* name;
  const char* vendor;
  const char* version;
  const char* driver_version;
  enum candor_target_family target_family; /* these three tell candor-lower what to make */
  const char* target_processor;
  const char* target_features;
  const char* no_kernels;       /* null, or why the device cannot run SYCL kernels */
  const char* extensions;       /* separated by spaces; may be null */
  const char* pci_address;      /* "0000:01:00", without the function; may be null */
  const char* built_in_kernels; /* separated by `;`; may be null */
  candor_native native;
  enum candor_device_type type;
  uint32_t features; /* a set of candor_feature */
  struct candor_capabilities capabilities;
  uint32_t vendor_id;
  uint32_t compute_units;
  uint32_t clock_mhz;
  uint32_t vector_bytes;       /* the preferred vector size for one work-item */
  uint32_t concurrent_streams; /* how many streams an out-of-order queue can use well */
  uint32_t sub_group_sizes[8]; /* in ascending order, followed by zeros */
  uint32_t max_group_size;
  uint32_t max_local[3];
  uint64_t max_groups[3];
  uint64_t max_axis_items; /* the most work-items on one axis, or 0 if only the two limits above apply */
  uint64_t max_argument_bytes;
  uint64_t argument_alignment; /* the strictest alignment of the argument block, or 0 for no limit */
  uint64_t local_memory_bytes;
  uint64_t global_memory_bytes;
  uint64_t max_allocation_bytes;
  uint64_t cache_bytes;
  uint32_t cache_line_bytes;
  uint8_t uuid[16]; /* zeros if not known */
  struct candor_hardware hardware;
};

/* The properties that the driver reports for a compiled kernel. */
struct candor_kernel_info {
  uint32_t max_group_size;
  uint32_t registers; /* for each work-item; 0 if not known */
  uint64_t private_bytes;
  candor_native program; /* the program that holds the kernel; 0 if not known */
  /* The rest is needed only for a kernel that Candor did not compile. */
  int32_t parameter_count; /* -1 if not known */
  uint32_t required_local[3];
  const char* name; /* may be null */
  /* For OpenCL C, the type that each parameter points to in global or constant memory, with a semicolon after each,
     as in "const float4;;int;". It may be null. */
  const char* pointees;
};

struct candor_copy {
  struct candor_place to;
  struct candor_place from;
  uint64_t row_bytes;
  uint64_t rows;
  uint64_t to_pitch; /* bytes from one row's start to the next one's */
  uint64_t from_pitch;
};

enum candor_parameter_kind {
  CANDOR_PARAMETER_UNSET, /* it keeps the value that the kernel has */
  CANDOR_PARAMETER_VALUE,
  CANDOR_PARAMETER_MEMORY,
  CANDOR_PARAMETER_LOCAL
};

struct candor_parameter {
  enum candor_parameter_kind kind;
  uint64_t bytes;
  const void* value;
  struct candor_place memory; /* a part of a buffer's storage, or USM */
};

/* A kernel from candor-lower takes the block `arguments`, unless it is SPIR-V, which takes `parameters`. A kernel that
 * Candor did not compile also takes `parameters`, and has null `arguments`. The adapter copies both before it returns.
 */
struct candor_launch {
  candor_kernel kernel;
  uint64_t groups[3];
  uint32_t local[3]; /* if zeros, which only a foreign kernel has, any size will do and `groups` counts work-items */
  uint64_t local_bytes;
  const void* arguments;
  uint64_t argument_bytes;
  const struct candor_parameter* parameters;
  uint32_t parameter_count;
  uint32_t dimensions;
  /* The rest is for the CPU adapter. */
  uint64_t work_bytes; /* the scratch memory that each thread needs */
  uint64_t grain;      /* the fewest groups that are worth giving to another thread */
  uint32_t even;       /* whether all groups take about as long */
};

/* Every allocation is aligned to this. */
#define CANDOR_ALLOCATION_ALIGNMENT 128

enum candor_stream_trait {
  CANDOR_STREAM_IN_ORDER = 1 << 0,
  CANDOR_STREAM_TIMED = 1 << 1, /* only such a stream records timed events */
  /* These two are hints, which an adapter may ignore. */
  CANDOR_STREAM_LOW_PRIORITY = 1 << 2,
  CANDOR_STREAM_HIGH_PRIORITY = 1 << 3
};

enum candor_object {
  CANDOR_OBJECT_CONTEXT,
  CANDOR_OBJECT_STREAM,
  CANDOR_OBJECT_BATCH_QUEUE, /* Level Zero's other kind of stream, which takes whole lists of commands */
  CANDOR_OBJECT_EVENT,
  CANDOR_OBJECT_MEMORY,
  CANDOR_OBJECT_KERNEL,
  CANDOR_OBJECT_PROGRAM
};

enum candor_language { CANDOR_LANGUAGE_OPENCL_C, CANDOR_LANGUAGE_SPIRV };

enum candor_program_state { CANDOR_PROGRAM_INPUT, CANDOR_PROGRAM_OBJECT, CANDOR_PROGRAM_EXECUTABLE };

/* These entries share the driver's objects with the user's code. None takes ownership of a handle unless it says so. */
struct candor_interop {
  /* Adds a reference. This entry is null if the driver does not count references. */
  candor_status (*retain)(enum candor_object kind, candor_native native);
  /* Drops a reference or, if `retain` is null, destroys the object. It is null if Candor never owns such objects. */
  candor_status (*release)(candor_session session, enum candor_object kind, candor_native native);
  /* Compiles or links the programs, and returns a new reference to a program in `state`. This entry is null if all
   * programs are executable. */
  candor_status (*program_build)(candor_session session, const candor_native* programs, uint32_t count,
                                 enum candor_program_state state, candor_native* result);
  /* Makes the session's device current on the calling thread. It is null if the driver has no current device. */
  candor_status (*make_current)(candor_session session);

  /* Returns the driver's handle of a session, a stream or an event. */
  candor_status (*native_of)(enum candor_object kind, void* object, candor_native* native);
  /* Returns the driver's handle of a part of a buffer's storage. If there is `retain`, the caller owns a reference. */
  candor_status (*native_memory)(struct candor_place place, uint64_t bytes, candor_native* native);

  /* Opens a device in the user's context. The session is null if the context does not hold the device. */
  candor_status (*session_adopt)(uint32_t platform, uint32_t device, candor_native context, candor_session* session);
  /* Wraps the user's stream, or returns null if that belongs to another device. `traits` is the set of
   * candor_stream_trait that the driver reports. */
  candor_status (*stream_adopt)(candor_session session, enum candor_object kind, candor_native native,
                                candor_stream* stream, uint32_t* traits);
  /* Makes the stream's later commands wait for the user's event. */
  candor_status (*await_native)(candor_stream stream, candor_native event);
  /* Describes the user's memory object. `address` has the same meaning as in `buffer_allocate`. */
  candor_status (*memory_info)(candor_session session, candor_memory memory, void** address, uint64_t* bytes);
  /* Prepares the user's kernel for launches. */
  candor_status (*kernel_adopt)(candor_session session, candor_kernel kernel, struct candor_kernel_info* info);

  /* Builds OpenCL C or SPIR-V for the session's device. `log` is valid until the thread's next call. This
   * entry is null if the driver takes neither language. */
  candor_status (*program_from_source)(candor_session session, enum candor_language language, const void* source,
                                       uint64_t bytes, const char* options, candor_native* program, const char** log);
  /* Creates a program's kernel, or returns 0 if it has none of that name. It is null if `program_from_source` is. */
  candor_status (*kernel_named)(candor_native program, const char* name, candor_native* kernel);

  uint32_t compiles_opencl_c;
  uint32_t keeps_parameters; /* whether a launch may have CANDOR_PARAMETER_UNSET */

  /* Each of these may be null. */
  /* Ends an idle session from `session_adopt`, and releases the streams, kernels and USM that it still has. */
  candor_status (*session_release)(candor_session session);
  /* Ends an idle stream from `stream_adopt`. The user may already have destroyed the native stream. */
  candor_status (*stream_release)(candor_stream stream);
  /* Returns a number that tells this context from earlier ones with the same handle, or 0 if the driver has none. */
  candor_status (*context_id)(candor_native context, uint64_t* id);
};

/* These entries use a driver's own command graphs. */
struct candor_graphs {
  /* Until `capture_end`, the stream keeps its launches, copies and fills for a graph and runs none. So does any stream
   * that waits for one of its events, and the first stream has to wait for that one's last command in the end. */
  candor_status (*capture_begin)(candor_stream stream);
  /* Ends the capture, even if it fails. */
  candor_status (*capture_end)(candor_stream stream, candor_graph* graph);
  candor_status (*launch)(candor_stream stream, candor_graph graph);
  candor_status (*release)(candor_session session, candor_graph graph);
};

/* One launch of a kernel that runs on the process's own threads. */
struct candor_host_run {
  const void* arguments;
  uint64_t bytes;
  candor_stream stream;
  const void* code; /* the kernel's entry point */
  /* Whoever stops the launch sets this atomically. No further work-items then start, and the adapter calls it once the
   * others have ended, before the command counts as finished. */
  void (*on_stopped)(const struct candor_host_run* run);
  uint64_t reason[3]; /* for the use of whoever has set `on_stopped` */
};

/* These entries are safe in a signal handler. */
struct candor_host_threads {
  /* Returns the launch whose kernel the calling thread is running, or null. */
  struct candor_host_run* (*current)(void);
  /* Jumps out of that kernel, and does not return. */
  void (*leave)(void);
  /* Sends a signal to each thread that is running a kernel, unless it is 0, and returns the number of those threads. */
  uint32_t (*signal_all)(int number);
};

struct candor_adapter {
  uint32_t version;
  uint32_t size; /* the size of this table in bytes */

  /* Loads and starts the vendor's library, without opening a device. It is called once, before any other entry. */
  candor_status (*start)(uint32_t* platform_count);
  candor_status (*platform_info)(uint32_t platform, struct candor_platform_info* info);
  candor_status (*device_info)(uint32_t platform, uint32_t device, struct candor_device_info* info);

  /* Sessions, streams and kernels last as long as the process, unless they are adopted. */
  candor_status (*device_open)(uint32_t platform, uint32_t device, candor_session* session);
  candor_status (*free_memory)(candor_session session, uint64_t* bytes);

  candor_status (*usm_allocate)(candor_session session, enum candor_usm_kind kind, uint64_t bytes, void** address);
  candor_status (*usm_free)(candor_session session, enum candor_usm_kind kind, void* address);
  /* `address` is the storage's address in kernels, or null if the storage has to be passed as a parameter. */
  candor_status (*buffer_allocate)(candor_session session, uint64_t bytes, candor_memory* memory, void** address);
  candor_status (*buffer_free)(candor_session session, candor_memory memory);

  /* `path`, unless null, is a file that starts with the same bytes. Without `binary`, `entry` is a built-in kernel. */
  candor_status (*kernel_load)(candor_session session, const void* binary, uint64_t bytes, const char* path,
                               const char* entry, candor_kernel* kernel, struct candor_kernel_info* info);

  /* `traits` is a set of candor_stream_trait. The stream is in order whether or not the set says so. */
  candor_status (*stream_create)(candor_session session, uint32_t traits, candor_stream* stream);
  /* Blocks until all commands of the stream have run. The calling thread may run them itself. */
  candor_status (*stream_wait)(candor_stream stream);
  candor_status (*stream_is_idle)(candor_stream stream, int* idle);

  /* These enqueue commands. None blocks unless a feature says so, and a command runs even if nobody waits for it. */
  candor_status (*launch)(candor_stream stream, const struct candor_launch* launch);
  candor_status (*copy)(candor_stream stream, const struct candor_copy* copy);
  candor_status (*fill)(candor_stream stream, struct candor_place to, const void* pattern, uint64_t pattern_bytes,
                        uint64_t count);
  candor_status (*prefetch)(candor_stream stream, const void* shared, uint64_t bytes);
  /* Later commands wait for an event of any stream of the same platform and native context. */
  candor_status (*await_event)(candor_stream stream, candor_event event);
  /* Records an event. The caller releases it, and may do so before the stream reaches it. */
  candor_status (*event_record)(candor_stream stream, int timed, candor_event* event);

  candor_status (*event_wait)(candor_event event);
  candor_status (*event_is_done)(candor_event event, int* done);
  /* Returns the times of two finished, timed events of one stream, in nanoseconds of CLOCK_MONOTONIC. */
  candor_status (*event_times)(candor_event first, candor_event second, uint64_t* first_time, uint64_t* second_time);
  candor_status (*event_release)(candor_event event);

  const struct candor_interop* interop; /* may be null */

  const struct candor_host_threads* host_threads; /* null unless kernels run on the process's own threads */

  /* Opens a session that uses only some of the device's compute units, which are numbered from 0. Both entries are
   * null if there are no sub-devices. */
  candor_status (*session_part)(candor_session whole, const uint32_t* units, uint32_t count, candor_session* part);
  candor_status (*numa_node_of)(uint32_t unit, uint32_t* node);

  /* Returns the set of candor_peer_trait that a session's kernels have for the peer's device memory. Both entries are
   * null if there is no peer access. */
  candor_status (*peer_traits)(candor_session session, candor_session peer, uint32_t* traits);
  candor_status (*peer_enable)(candor_session session, candor_session peer, int enabled);

  /* Compiles a binary from candor-lower into the device's machine code, which `kernel_load` takes too and loads sooner.
   * It does not wait for running kernels. The code is valid until the thread's next call, and has no bytes if the
   * driver cannot make it. The entry is null if the binaries are machine code already, or if the driver never returns
   * it. */
  candor_status (*assemble)(candor_session session, const void* binary, uint64_t bytes, const void** code,
                            uint64_t* code_bytes);

  const struct candor_graphs* graphs; /* may be null */
};

__attribute__((visibility("default"))) const struct candor_adapter* candor_adapter_table(void);

#ifdef __cplusplus
}
#endif
