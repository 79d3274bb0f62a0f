#include "stand_ins/cuda.hpp"

#include "adapter/cuda/api.hpp"
#include "stand_ins/capture.hpp"

#include <atomic>
#include <cstring>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

using namespace candor::adapter::cuda;
using namespace stand_in;

Cuda& stand_in::cuda() {
  static auto* const state = new Cuda;
  return *state;
}

Calls& stand_in::calls() { return cuda(); }

namespace {

struct Model {
  const char* name;
  bool has_concurrent_access;
};

constexpr Model models[] = {{"h100", true}, {"wsl", false}};
constexpr Result error_not_found = 500;
constexpr size_t page_bytes = 4096;

const Model& model() {
  static const Model& chosen = chosen_from(models);
  return chosen;
}

thread_local Context current = nullptr;
bool device_has_managed_memory = false;

Memory& memory() {
  static auto* const all = new Memory;
  return *all;
}

Capture& capture() {
  static auto* const own = new Capture;
  return *own;
}

/// A device's primary context is its number and a tag. A stream is a pointer to its context.
Context context_of(Device device) { return reinterpret_cast<Context>(uintptr_t{0x1000} + device); }

void* at(Address address) { return reinterpret_cast<void*>(address); }

void give_managed_memory(bool to_device) {
  if (model().has_concurrent_access) return;
  device_has_managed_memory = to_device;
  for (const auto& [start, each] : memory().live)
    if (each.kind == Kind::shared) mprotect(each.start, each.bytes, to_device ? PROT_NONE : PROT_READ | PROT_WRITE);
}

template <class Pointer> Result allocate(Pointer* address, size_t bytes, Kind kind) {
  require(current, "memory is allocated in a context");
  *address =
      reinterpret_cast<Pointer>(memory().allocate(bytes, kind, 0, model().has_concurrent_access ? 256 : page_bytes));
  give_managed_memory(device_has_managed_memory);
  return *address ? success : error_out_of_memory;
}

int attribute(int which) {
  static const std::map<int, int> values{{max_threads_per_block, 1024},
                                         {max_block_x, 1024},
                                         {max_block_x + 1, 1024},
                                         {max_block_x + 2, 64},
                                         {max_grid_x, INT32_MAX},
                                         {max_grid_x + 1, 65535},
                                         {max_grid_x + 2, 65535},
                                         {multiprocessor_count, 132},
                                         {capability_major, 9},
                                         {memory_clock_rate, 2619000},
                                         {memory_bus_width, 5120},
                                         {pci_ids, 0x233010de},
                                         {managed_memory, 1},
                                         {concurrent_managed_access, model().has_concurrent_access},
                                         {max_shared_memory_opt_in, 232448}};
  return values.contains(which) ? values.at(which) : 0;
}

int function_attribute(int which) {
  return which == function_max_threads ? cuda().max_threads
         : which == function_registers ? 65536 / cuda().max_threads
                                       : 0;
}

} // namespace

extern "C" Result cuGetErrorName(Result result, const char** name) {
  static const std::map<int, const char*> names{{1, "CUDA_ERROR_INVALID_VALUE"},     {2, "CUDA_ERROR_OUT_OF_MEMORY"},
                                                {100, "CUDA_ERROR_NO_DEVICE"},       {218, "CUDA_ERROR_INVALID_PTX"},
                                                {700, "CUDA_ERROR_ILLEGAL_ADDRESS"}, {999, "CUDA_ERROR_UNKNOWN"}};
  *name = names.contains(result) ? names.at(result) : nullptr;
  return *name ? success : 1;
}

extern "C" Result cuGetErrorString(Result, const char** text) {
  *text = "as the stand-in was told";
  return success;
}

extern "C" Result cuModuleLoadDataEx(Module* module, const void*, unsigned count, int* options, void** values) {
  const Result result = injected(__func__);
  *module = new_handle<Module>();
  for (unsigned i = 0; i < count; ++i)
    if (result != success && options[i] == jit_error_log)
      std::memcpy(values[i], build_log().c_str(), build_log().size() + 1);
  return result;
}

// The stand-in's machine code is the PTX behind a mark.
thread_local std::string linked;
thread_local char* link_log = nullptr;

void write_link_log() {
  const bool has_bound = linked.find(".reqntid") != std::string::npos;
  const int registers = number_from(has_bound ? "STAND_IN_BOUNDED_REGISTERS" : "STAND_IN_UNBOUNDED_REGISTERS", 32);
  const int spilled = linked.find(".maxnreg") != std::string::npos ? number_from("STAND_IN_SPILLED_BYTES", 0) : 0;
  const std::string log = "info    : used " + std::to_string(registers) + " registers, used 1 barriers, " +
                          std::to_string(100 + spilled) + " stack, 0 bytes smem";
  std::memcpy(link_log, log.c_str(), log.size() + 1);
}

// Like NVIDIA's compiler, this one registers an exit handler at its first use, and cannot run any more after that.
std::atomic<bool> has_compiler_exited = false;
void run_compiler() {
  [[maybe_unused]] static const int registered = std::atexit([] { has_compiler_exited = true; });
  std::this_thread::sleep_for(std::chrono::milliseconds(number_from("STAND_IN_COMPILER_MS", 0)));
  if (has_compiler_exited) std::abort();
}

STAND_IN(cuLinkCreate_v2, (unsigned count, int* options, void** values, Linker* linker), run_compiler();
         link_log = static_cast<char*>(values[std::find(options, options + count, jit_info_log) - options]);
         *linker = new_handle<Linker>());
STAND_IN(cuLinkAddData_v2, (Linker, int kind, void* text, size_t bytes, const char*, unsigned, int*, void**),
         require(kind == jit_input_ptx && static_cast<char*>(text)[bytes - 1] == 0, "PTX ends with a null byte");
         linked = "machine code of " + std::string(static_cast<char*>(text)));
STAND_IN(cuLinkComplete, (Linker, void** code, size_t* bytes), write_link_log(); *code = linked.data();
         *bytes = linked.size());
STAND_IN(cuLinkDestroy, (Linker), linked.clear());

STAND_IN(cuInit, (unsigned flags), require(flags == 0, "cuInit has no flags"); static const pid_t starter = getpid();
         if (getpid() != starter) return 3 /* CUDA_ERROR_NOT_INITIALIZED */);
STAND_IN(cuDriverGetVersion, (int* version), *version = 13000);
STAND_IN(cuDeviceGetCount, (int* count), *count = number_from("STAND_IN_DEVICES", 1));
STAND_IN(cuDeviceGet, (Device * device, int ordinal), *device = ordinal);
STAND_IN(cuDeviceGetName, (char* name, int size, Device), std::strncpy(name, "Stand-in GPU", size));
STAND_IN(cuDeviceGetAttribute, (int* value, int which, Device), *value = attribute(which));
STAND_IN(cuDeviceTotalMem_v2, (size_t* bytes, Device), *bytes = Memory::capacity);
STAND_IN(cuDeviceGetUuid_v2, (Uuid * uuid, Device device), *uuid = {'G', 'P', 'U', static_cast<char>(device)});
STAND_IN(cuDeviceCanAccessPeer, (int* can, Device device, Device peer), *can = device != peer);
STAND_IN(cuDeviceGetP2PAttribute, (int* value, int, Device, Device), *value = 0);
STAND_IN(cuCtxEnablePeerAccess, (Context peer, unsigned flags),
         require(current&& current != peer && flags == 0, "a peer is another context"));
STAND_IN(cuCtxDisablePeerAccess, (Context peer), require(current&& current != peer, "a peer is another context"));
STAND_IN(cuDevicePrimaryCtxRetain, (Context * context, Device device), *context = context_of(device));
STAND_IN(cuCtxGetId, (Context, unsigned long long* id), *id = number_from("STAND_IN_CONTEXT_ID", 0));
STAND_IN(cuCtxGetCurrent, (Context * context), *context = current);
STAND_IN(cuCtxSetCurrent, (Context context), current = context);
STAND_IN(cuCtxGetDevice, (Device * device), *device = reinterpret_cast<uintptr_t>(current) % 0x1000);

STAND_IN(cuMemGetInfo_v2, (size_t* free, size_t* total), *free = (*total = Memory::capacity) / 2);
STAND_IN(cuMemAlloc_v2, (Address * address, size_t bytes), return allocate(address, bytes, Kind::device));
STAND_IN(cuMemAllocManaged, (Address * address, size_t bytes, unsigned), return allocate(address, bytes, Kind::shared));
STAND_IN(cuMemHostAlloc, (void** address, size_t bytes, unsigned), return allocate(address, bytes, Kind::host));
STAND_IN(cuMemGetAddressRange_v2, (Address * start, size_t* bytes, Address address), {
  const std::optional<Allocation> found = memory().find(at(address));
  if (!found) return error_not_found;
  *start = reinterpret_cast<Address>(found->start);
  *bytes = found->bytes;
});
STAND_IN(cuMemFree_v2, (Address address), memory().free(at(address)));
STAND_IN(cuMemFreeHost, (void* address), memory().free(address));
STAND_IN(cuMemcpyAsync, (Address to, Address from, size_t bytes, Stream stream),
         capture().enqueue(stream, [=] { std::memcpy(at(to), at(from), bytes); }));
STAND_IN(cuMemcpy2DAsync_v2, (const Copy2d* c, Stream),
         copy_rows(at(c->to.device), c->to.pitch, at(c->from.device), c->from.pitch, c->width, c->height));
STAND_IN(cuMemsetD8Async, (Address to, unsigned char value, size_t count, Stream stream),
         capture().enqueue(stream, [=] { set_words(at(to), value, count); }));
STAND_IN(cuMemsetD16Async, (Address to, unsigned short value, size_t count, Stream stream),
         capture().enqueue(stream, [=] { set_words(at(to), value, count); }));
STAND_IN(cuMemsetD32Async, (Address to, unsigned value, size_t count, Stream stream),
         capture().enqueue(stream, [=] { set_words(at(to), value, count); }));
STAND_IN(cuMemPrefetchAsync, (Address, size_t, Device, Stream), );

STAND_IN(cuModuleGetFunction, (Function * function, Module, const char*), *function = new_handle<Function>());
STAND_IN(cuFuncGetModule, (Module * module, Function), *module = new_handle<Module>());
STAND_IN(cuFuncGetAttribute, (int* value, int which, Function), *value = function_attribute(which));
STAND_IN(cuFuncSetAttribute, (Function, int, int value), cuda().opted_in_shared_bytes = value);
STAND_IN(cuLaunchKernel,
         (Function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned shared_bytes,
          Stream stream, void**, void**),
         {
           require(!stream || *reinterpret_cast<Context*>(stream) == current,
                   "a launch is made in its stream's context");
           cuda().grid = {gx, gy, gz};
           cuda().block = {bx, by, bz};
           cuda().shared_bytes = shared_bytes;
           give_managed_memory(/*to_device=*/true);
         });

STAND_IN(cuStreamCreate, (Stream * stream, unsigned), *stream = reinterpret_cast<Stream>(new Context(current)));
STAND_IN(cuCtxGetStreamPriorityRange, (int* lowest, int* highest), *lowest = 0, *highest = -5);
STAND_IN(cuStreamCreateWithPriority, (Stream * stream, unsigned, int priority), {
  cuda().priority = priority;
  *stream = reinterpret_cast<Stream>(new Context(current));
});
STAND_IN(cuStreamGetCtx, (Stream stream, Context* context),
         *context = stream ? *reinterpret_cast<Context*>(stream) : current);
STAND_IN(cuStreamSynchronize, (Stream), give_managed_memory(/*to_device=*/false));
STAND_IN(cuStreamQuery, (Stream), if (device_has_managed_memory) return error_not_ready);
STAND_IN(cuStreamWaitEvent, (Stream stream, Event event, unsigned), capture().await(stream, event));
STAND_IN(cuEventCreate, (Event * event, unsigned), *event = new_handle<Event>());
STAND_IN(cuEventRecord, (Event event, Stream stream), capture().record(event, stream));
STAND_IN(cuEventSynchronize, (Event), give_managed_memory(/*to_device=*/false));
STAND_IN(cuEventQuery, (Event), if (device_has_managed_memory) return error_not_ready);
STAND_IN(cuEventElapsedTime, (float* milliseconds, Event, Event), *milliseconds = 1);

STAND_IN_GRAPHS(cu, cuStreamBeginCapture_v2);
