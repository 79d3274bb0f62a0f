#include "stand_in.hpp"

#include "adapter/cuda/api.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

using namespace candor::adapter::cuda;

stand_in::State& stand_in::state() {
  static auto* const all = new State;
  return *all;
}

namespace {

using stand_in::state;

constexpr size_t memory_bytes = size_t{1} << 32;
thread_local Context current = nullptr;

template <class Action> Result call(const char* name, const Action& action) {
  ++state().calls[name];
  if (const auto failure = state().failures.extract(name)) return failure.mapped();
  action();
  return success;
}

int number_from(const char* variable, int otherwise) {
  const char* text = std::getenv(variable);
  return text ? std::stoi(text) : otherwise;
}

template <class Handle> Handle new_handle() {
  static uintptr_t last = 0;
  return reinterpret_cast<Handle>(last += 8);
}

template <class Pointer> Result allocate(const char* name, Pointer* address, size_t bytes) {
  if (bytes > memory_bytes) return error_out_of_memory;
  return call(name, [&] { *address = reinterpret_cast<Pointer>(std::aligned_alloc(256, (bytes + 255) / 256 * 256)); });
}

char* bytes_at(Address address) { return reinterpret_cast<char*>(address); }

template <class Word> void set(Address to, Word value, size_t count) {
  std::fill_n(reinterpret_cast<Word*>(to), count, value);
}

} // namespace

#define ACTS(...)                                                                                                      \
  {                                                                                                                    \
    return call(__func__, [&] { __VA_ARGS__; });                                                                       \
  }

extern "C" {

Result cuInit(unsigned) { return number_from("STAND_IN_INIT_ERROR", success); }

Result cuGetErrorName(Result result, const char** name) {
  static const std::map<int, const char*> names{{1, "CUDA_ERROR_INVALID_VALUE"},     {2, "CUDA_ERROR_OUT_OF_MEMORY"},
                                                {100, "CUDA_ERROR_NO_DEVICE"},       {218, "CUDA_ERROR_INVALID_PTX"},
                                                {700, "CUDA_ERROR_ILLEGAL_ADDRESS"}, {999, "CUDA_ERROR_UNKNOWN"}};
  *name = names.contains(result) ? names.at(result) : nullptr;
  return *name ? success : 1;
}

Result cuDeviceGetAttribute(int* value, int which, Device) {
  static const std::map<int, int> values{{max_threads_per_block, 1024},  {max_block_x, 1024},
                                         {max_block_x + 1, 1024},        {max_block_x + 2, 64},
                                         {max_grid_x, INT32_MAX},        {max_grid_x + 1, 65535},
                                         {max_grid_x + 2, 65535},        {multiprocessor_count, 132},
                                         {capability_major, 9},          {managed_memory, 1},
                                         {concurrent_managed_access, 1}, {max_shared_memory_opt_in, 232448}};
  return call(__func__, [&] { *value = values.contains(which) ? values.at(which) : 0; });
}

Result cuModuleLoadDataEx(Module* module, const void*, unsigned count, int* options, void** values) {
  const Result result = call(__func__, [&] { *module = new_handle<Module>(); });
  const std::string log = "ptxas: " + std::string(1000, '.') + " the end of the log";
  for (unsigned i = 0; i < count; ++i)
    if (result != success && options[i] == jit_error_log) std::memcpy(values[i], log.c_str(), log.size() + 1);
  return result;
}

Result cuGetErrorString(Result, const char** text) ACTS(*text = "as the stand-in was told") Result
    cuDriverGetVersion(int* version) ACTS(*version = 13000) Result cuDeviceGetCount(int* count)
        ACTS(*count = number_from("STAND_IN_DEVICES", 1)) Result cuDeviceGet(Device* device, int ordinal)
            ACTS(*device = ordinal) Result cuDeviceGetName(char* name, int size, Device)
                ACTS(std::strncpy(name, "Stand-in GPU", size)) Result cuDeviceTotalMem_v2(size_t* bytes, Device)
                    ACTS(*bytes = memory_bytes) Result cuDevicePrimaryCtxRetain(Context* context, Device)
                        ACTS(*context = new_handle<Context>()) Result
    cuCtxGetCurrent(Context* context) ACTS(*context = current) Result cuCtxSetCurrent(Context context)
        ACTS(current = context) Result cuMemGetInfo_v2(size_t* free, size_t* total)
            ACTS(*free = (*total = memory_bytes) / 2) Result cuMemAlloc_v2(Address* address, size_t bytes) {
  return allocate(__func__, address, bytes);
}
Result cuMemAllocManaged(Address* address, size_t bytes, unsigned) { return allocate(__func__, address, bytes); }
Result cuMemHostAlloc(void** address, size_t bytes, unsigned) { return allocate(__func__, address, bytes); }
Result cuMemFree_v2(Address address) ACTS(std::free(bytes_at(address))) Result cuMemFreeHost(void* address)
    ACTS(std::free(address)) Result cuMemcpyAsync(Address to, Address from, size_t bytes, Stream)
        ACTS(std::memcpy(bytes_at(to), bytes_at(from), bytes)) Result cuMemcpy2DAsync_v2(const Copy2d* c, Stream)
            ACTS(for (size_t y = 0; y < c->height; ++y)
                     std::memcpy(bytes_at(c->to.device + y * c->to.pitch), bytes_at(c->from.device + y * c->from.pitch),
                                 c->width)) Result
    cuMemsetD8Async(Address to, unsigned char value, size_t count, Stream) ACTS(set(to, value, count)) Result
    cuMemsetD16Async(Address to, unsigned short value, size_t count, Stream) ACTS(set(to, value, count)) Result
    cuMemsetD32Async(Address to, unsigned value, size_t count, Stream) ACTS(set(to, value, count)) Result
    cuMemPrefetchAsync(Address, size_t, Device, Stream) ACTS() Result
    cuModuleGetFunction(Function* function, Module, const char*) ACTS(*function = new_handle<Function>()) Result
    cuFuncGetAttribute(int* value, int which, Function)
        ACTS(*value = which == function_max_threads ? state().max_threads
                      : which == function_registers ? 65536 / state().max_threads
                                                    : 0) Result cuFuncSetAttribute(Function, int, int value)
            ACTS(state().opted_in_shared_bytes = value) Result
    cuLaunchKernel(Function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz, unsigned,
                   Stream, void**, void**) ACTS(state().grid = {gx, gy, gz}; state().block = {bx, by, bz}) Result
    cuStreamCreate(Stream* stream, unsigned) ACTS(*stream = new_handle<Stream>()) Result cuStreamSynchronize(Stream)
        ACTS() Result cuStreamQuery(Stream) ACTS() Result cuStreamWaitEvent(Stream, Event, unsigned) ACTS() Result
    cuEventCreate(Event* event, unsigned) ACTS(*event = new_handle<Event>()) Result cuEventRecord(Event, Stream)
        ACTS() Result cuEventSynchronize(Event) ACTS() Result cuEventQuery(Event) ACTS() Result
    cuEventElapsedTime(float* milliseconds, Event, Event) ACTS(*milliseconds = 1)
}
