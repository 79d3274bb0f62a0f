// A stand-in for liboffload 22. Its memory is the host's, and kernels do not run. The model `h100` copies at once. The
// model `mi300` follows the plugin for AMD, on GPUs that cannot reach each other's memory: its queues hold work back
// until the host waits, or has asked a few times.
#include "adapter/offload/api.hpp"
#include "stand_ins/common.hpp"

#include <array>
#include <cstring>
#include <functional>
#include <span>
#include <utility>
#include <vector>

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
  Platform platform;
  int number;
};

struct ol_queue_impl_t {
  void add(std::function<void()> work) { pending.push_back(std::move(work)); }

  void finish() {
    for (const std::function<void()>& work : std::exchange(pending, {})) work();
  }

  std::vector<std::function<void()>> pending;
  int polls = 0;
};

struct ol_event_impl_t {
  Queue queue;
};

namespace {

struct Model {
  const char* name;
  int backend;
};

constexpr Model models[] = {{"h100", backend_cuda}, {"mi300", backend_amdgpu}};

ol_platform_impl_t host_platform{backend_host};
ol_platform_impl_t gpu_platform{};
ol_device_impl_t host{&host_platform};
ol_device_impl_t gpus[] = {{&gpu_platform, 0}, {&gpu_platform, 1}};

bool is_amd() { return gpu_platform.backend == backend_amdgpu; }

Memory& memory() {
  static auto* const all = new Memory;
  return *all;
}

Result failure(int code, const std::string& details) { return new Failure{code, strdup(details.c_str())}; }

template <class T> std::string bytes_of(const T& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string text(const char* value) { return {value, std::strlen(value) + 1}; }

std::string answer(Platform platform, int which) {
  return which == platform_backend ? bytes_of(platform->backend) : text("Stand-in");
}

std::string answer(Device device, int which) {
  switch (which) {
  case device_platform: return bytes_of(device->platform);
  case device_name: return text(is_amd() ? "gfx942" : "Stand-in GPU");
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

void check_side(const void* address, Device side) {
  const std::optional<Allocation> found = memory().find(address);
  require(!is_amd() || !found || found->kind != Kind::device || found->device == side->number,
          "device memory is copied by its own GPU");
}

void copy(Queue queue, void* to, const void* from, size_t bytes) {
  if (queue && is_amd() && bytes < 1 << 20) return queue->add([=] { std::memcpy(to, from, bytes); });
  if (queue && !queue->pending.empty()) note_blocking();
  if (queue) queue->finish();
  std::memcpy(to, from, bytes);
}

void fill_on_amd(Queue queue, void* to, size_t step, const void* pattern, size_t bytes) {
  require(memory().find(to).has_value(), "the plugin for AMD fills only its own memory");
  if (bytes % 4 == 0) {
    require(reinterpret_cast<uintptr_t>(to) % 4 == 0, "hsa_amd_memory_fill gets an aligned address");
  } else if (!queue->pending.empty()) { // only now does it keep the pattern's address, and not its bytes
    return queue->add([=] { copy_rows(to, step, pattern, 0, step, bytes / step); });
  }
  queue->add([=, word = std::string(static_cast<const char*>(pattern), step)] {
    copy_rows(to, step, word.data(), 0, step, bytes / step);
  });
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

OFFLOAD(olInit, (), gpu_platform.backend = chosen_from(models).backend);
OFFLOAD(olIterateDevices, (bool (*each)(Device, void*), void* data), {
  each(&host, data);
  for (ol_device_impl_t& gpu : std::span(gpus).first(number_from("STAND_IN_DEVICES", 1))) each(&gpu, data);
});
OFFLOAD(olGetPlatformInfo, (Platform platform, int which, size_t room, void* to),
        give(answer(platform, which), room, to));
OFFLOAD(olGetPlatformInfoSize, (Platform platform, int which, size_t* bytes), *bytes = answer(platform, which).size());
OFFLOAD(olGetDeviceInfo, (Device device, int which, size_t room, void* to), give(answer(device, which), room, to));
OFFLOAD(olGetDeviceInfoSize, (Device device, int which, size_t* bytes), *bytes = answer(device, which).size());
OFFLOAD(olMemAlloc, (Device device, int type, size_t bytes, void** address), {
  *address = memory().allocate(bytes, type == alloc_type_device ? Kind::device : Kind::host, device->number);
  if (!*address) return failure(error_resources, "too much");
});
OFFLOAD(olMemFree, (void* address), memory().free(address));
OFFLOAD(olMemcpy, (Queue queue, void* to, Device to_side, const void* from, Device from_side, size_t bytes), {
  require(!queue || to_side != &host || from_side != &host, "a queue takes no copy within the host");
  check_side(to, to_side);
  check_side(from, from_side);
  copy(queue, to, from, bytes);
});
OFFLOAD(olMemFill, (Queue queue, void* to, size_t step, const void* pattern, size_t bytes),
        is_amd() ? fill_on_amd(queue, to, step, pattern, bytes) : copy_rows(to, step, pattern, 0, step, bytes / step));
OFFLOAD(olCreateProgram, (Device, const void* code, size_t bytes, Program* program), {
  require(static_cast<const char*>(code)[bytes - 1] == 0, "PTX ends with a zero");
  require(!std::strstr(static_cast<const char*>(code), ".param .align 64"), "arguments have no padding before them");
  *program = new_handle<Program>();
});
OFFLOAD(olGetSymbol, (Program, const char*, int, Symbol* symbol), *symbol = new_handle<Symbol>());
OFFLOAD(olLaunchKernel, (Queue queue, Device, Symbol, const void* arguments, size_t bytes, const LaunchSize*), {
  require(arguments && bytes != 0, "a kernel has its arguments");
  if (is_amd()) queue->add([] {});
});
OFFLOAD(olCreateQueue, (Device device, Queue* queue), require(device != &host, "the host has no queues"),
        *queue = new ol_queue_impl_t);
OFFLOAD(olGetQueueInfo, (Queue queue, int, size_t room, void* to), {
  if (++queue->polls % 4 == 0) queue->finish();
  give(bytes_of(queue->pending.empty()), room, to);
});
OFFLOAD(olSyncQueue, (Queue queue), queue->finish());
OFFLOAD(olWaitEvents, (Queue, Event* events, size_t), events[0]->queue->finish());
OFFLOAD(olCreateEvent, (Queue queue, Event* event), *event = new ol_event_impl_t{queue});
// The plugin for AMD gives this answer too, however much is pending.
OFFLOAD(olGetEventInfo, (Event, int, size_t room, void* to), give(bytes_of(true), room, to));
OFFLOAD(olSyncEvent, (Event event), event->queue->finish());
OFFLOAD(olDestroyEvent, (Event event), delete event);
