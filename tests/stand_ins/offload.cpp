// A stand-in for liboffload with a host and one NVIDIA GPU. Its memory is the host's, copies happen at once, and
// kernels do not run.
#include "adapter/offload/api.hpp"
#include "stand_ins/common.hpp"

#include <array>
#include <cstring>

using namespace candor::adapter::offload;
using namespace stand_in;

Calls& stand_in::calls() {
  static auto* const state = new Calls;
  return *state;
}

struct ol_platform_impl_t {
  int backend;
};

struct ol_device_impl_t {
  ol_platform_impl_t platform;
};

namespace {

ol_device_impl_t host{{backend_host}};
ol_device_impl_t gpu{{backend_cuda}};

Memory& memory() {
  static auto* const all = new Memory;
  return *all;
}

Result failure(int code, const std::string& details) { return new Failure{code, strdup(details.c_str())}; }

template <class T> std::string bytes_of(const T& value) { return {reinterpret_cast<const char*>(&value), sizeof(T)}; }

std::string text(const char* value) { return {value, std::strlen(value) + 1}; }

std::string answer(Platform platform, int which) {
  return which == platform_backend ? bytes_of(platform->backend) : text("Stand-in");
}

std::string answer(Device device, int which) {
  switch (which) {
  case device_platform: return bytes_of(&device->platform);
  case device_max_group: return bytes_of(1024);
  case device_max_local: return bytes_of(std::array{1024, 1024, 64});
  case device_vendor_id: return bytes_of(0x10de);
  case device_compute_units:
  case device_clock: return bytes_of(132);
  case device_global_memory: return bytes_of(Memory::capacity);
  case device_local_memory: return bytes_of(uint64_t{48} << 10);
  default: return text("Stand-in GPU");
  }
}

void give(const std::string& bytes, size_t room, void* to) {
  require(room == bytes.size(), "a query has room for exactly its answer");
  bytes.copy(static_cast<char*>(to), room);
}

} // namespace

#define OFFLOAD(name, parameters, ...)                                                                                 \
  extern "C" Result name parameters {                                                                                  \
    const std::lock_guard lock(calls().mutex);                                                                         \
    if (const int error = injected(#name)) return failure(error, build_log());                                         \
    __VA_ARGS__;                                                                                                       \
    return nullptr;                                                                                                    \
  }                                                                                                                    \
  static_assert(true)

OFFLOAD(olInit, (), );
OFFLOAD(olIterateDevices, (bool (*each)(Device, void*), void* data), each(&host, data), each(&gpu, data));
OFFLOAD(olGetPlatformInfo, (Platform platform, int which, size_t room, void* to),
        give(answer(platform, which), room, to));
OFFLOAD(olGetPlatformInfoSize, (Platform platform, int which, size_t* bytes), *bytes = answer(platform, which).size());
OFFLOAD(olGetDeviceInfo, (Device device, int which, size_t room, void* to), give(answer(device, which), room, to));
OFFLOAD(olGetDeviceInfoSize, (Device device, int which, size_t* bytes), *bytes = answer(device, which).size());
OFFLOAD(olMemAlloc, (Device, int, size_t bytes, void** address), {
  *address = memory().allocate(bytes);
  if (!*address) return failure(error_resources, "too much");
});
OFFLOAD(olMemFree, (void* address), memory().free(address));
OFFLOAD(olMemcpy, (Queue queue, void* to, Device to_side, const void* from, Device from_side, size_t bytes), {
  require(!queue || to_side != &host || from_side != &host, "a queue takes no copy within the host");
  std::memcpy(to, from, bytes);
});
OFFLOAD(olMemFill, (Queue, void* to, size_t step, const void* pattern, size_t bytes),
        copy_rows(to, step, pattern, 0, step, bytes / step));
OFFLOAD(olCreateProgram, (Device, const void* code, size_t bytes, Program* program), {
  require(static_cast<const char*>(code)[bytes - 1] == 0, "PTX ends with a zero");
  require(!std::strstr(static_cast<const char*>(code), ".param .align 64"), "arguments have no padding before them");
  *program = new_handle<Program>();
});
OFFLOAD(olGetSymbol, (Program, const char*, int, Symbol* symbol), *symbol = new_handle<Symbol>());
OFFLOAD(olLaunchKernel, (Queue, Device, Symbol, const void* arguments, size_t bytes, const LaunchSize*),
        require(arguments&& bytes != 0, "a kernel has its arguments"));
OFFLOAD(olCreateQueue, (Device device, Queue* queue), require(device != &host, "the host has no queues"),
        *queue = new_handle<Queue>());
OFFLOAD(olGetQueueInfo, (Queue, int, size_t room, void* to), give(bytes_of(true), room, to));
OFFLOAD(olSyncQueue, (Queue), );
OFFLOAD(olWaitEvents, (Queue, Event*, size_t), );
OFFLOAD(olCreateEvent, (Queue, Event* event), *event = new_handle<Event>());
OFFLOAD(olGetEventInfo, (Event, int, size_t room, void* to), give(bytes_of(true), room, to));
OFFLOAD(olSyncEvent, (Event), );
OFFLOAD(olDestroyEvent, (Event), );
