// The Offload backend, on LLVM's liboffload. That library has no timestamps, prefetches or native handles.
#include "adapter/allocations.hpp"
#include "adapter/fill.hpp"
#include "adapter/offload/library.hpp"

#include <memory>

namespace offload = candor::adapter::offload;

struct candor_session_t {
  offload::Device device;
};

struct candor_stream_t {
  offload::Device device;
  offload::Queue queue = nullptr;
};

namespace candor::adapter::offload {
namespace {

Allocations& allocations() {
  static auto* const all = new Allocations;
  return *all;
}

Event native(candor_event event) { return reinterpret_cast<Event>(event); }

void device_open(uint32_t platform, uint32_t index, candor_session* session) {
  *session = new candor_session_t{device_at(platform, index)};
}

void free_memory(candor_session, uint64_t*) {
  throw Error{CANDOR_ERROR_UNSUPPORTED, "liboffload does not tell how much memory is free"};
}

void usm_allocate(candor_session session, candor_usm_kind kind, uint64_t bytes, void** address) {
  const int type = kind == CANDOR_USM_HOST     ? alloc_type_host
                   : kind == CANDOR_USM_DEVICE ? alloc_type_device
                                               : alloc_type_managed;
  olMemAlloc(session->device, type, bytes, address);
  allocations().add(*address, bytes, kind);
}

void usm_free(candor_session, candor_usm_kind, void* address) {
  allocations().remove(address);
  olMemFree(address);
}

void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address) {
  usm_allocate(session, CANDOR_USM_DEVICE, bytes, address);
  *memory = static_cast<candor_memory>(*address);
}

void buffer_free(candor_session session, candor_memory memory) { usm_free(session, CANDOR_USM_DEVICE, memory); }

void kernel_load(candor_session session, const void* binary, uint64_t bytes, const char*, const char* entry,
                 candor_kernel* kernel, candor_kernel_info* info) {
  static std::mutex loading; // a device's list of programs has no lock of its own
  const std::lock_guard lock(loading);
  const std::string code(static_cast<const char*>(binary), bytes); // PTX has to end with a zero
  Program program = nullptr;
  if (const Result result = olCreateProgram.unchecked(session->device, code.c_str(), bytes + 1, &program))
    throw build_error(error_for(result, olCreateProgram.name), "");
  Symbol symbol = nullptr;
  olGetSymbol(program, entry, symbol_kind_kernel, &symbol);
  *kernel = reinterpret_cast<candor_kernel>(symbol);
  *info = {.max_group_size = UINT32_MAX};
}

void stream_create(candor_session session, int, candor_stream* stream) {
  auto fresh = std::make_unique<candor_stream_t>(session->device);
  olCreateQueue(session->device, &fresh->queue);
  *stream = fresh.release();
}

void stream_wait(candor_stream stream) { olSyncQueue(stream->queue); }

void stream_is_idle(candor_stream stream, int* idle) {
  bool empty = false;
  olGetQueueInfo(stream->queue, queue_is_empty, sizeof empty, &empty);
  *idle = empty;
}

void launch(candor_stream stream, const candor_launch* launch) {
  LaunchSize size{.dimensions = 3, .dyn_shared_memory = launch->local_bytes};
  std::ranges::copy(launch->groups, size.num_groups);
  std::ranges::copy(launch->local, size.group_size);
  olLaunchKernel(stream->queue, stream->device, reinterpret_cast<Symbol>(launch->kernel), launch->arguments,
                 launch->argument_bytes, &size);
}

auto row_copier(candor_stream stream) {
  return [stream](candor_place to, candor_place from, uint64_t bytes) {
    const auto side_of = [&](candor_place place) {
      const bool on_host = allocations().kind_at(address_of(place)).value_or(CANDOR_USM_HOST) == CANDOR_USM_HOST;
      return on_host ? host_device() : stream->device;
    };
    // A queue takes no copy within the host.
    const bool within_host = side_of(to) == host_device() && side_of(from) == host_device();
    if (within_host) stream_wait(stream);
    olMemcpy(within_host ? nullptr : stream->queue, pointer_to(to), side_of(to), pointer_to(from), side_of(from),
             bytes);
  };
}

void copy(candor_stream stream, const candor_copy* copy) { copy_by_rows(*copy, row_copier(stream)); }

void fill(candor_stream stream, candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count) {
  const auto set = [&](candor_place place, const void* word, uint64_t word_bytes, uint64_t words) {
    olMemFill(stream->queue, pointer_to(place), word_bytes, word, word_bytes * words);
  };
  fill_in_words({nullptr, address_of(to)}, pattern, pattern_bytes, count, sizeof(uint32_t), set, row_copier(stream));
}

void prefetch(candor_stream, const void*, uint64_t) {} // a hint, which liboffload cannot pass on

void await_event(candor_stream stream, candor_event event) {
  Event awaited = native(event);
  olWaitEvents(stream->queue, &awaited, 1);
}

void event_record(candor_stream stream, int, candor_event* event) {
  olCreateEvent(stream->queue, reinterpret_cast<Event*>(event));
}

void event_wait(candor_event event) { olSyncEvent(native(event)); }

void event_is_done(candor_event event, int* done) {
  bool complete = false;
  olGetEventInfo(native(event), event_is_complete, sizeof complete, &complete);
  *done = complete;
}

void event_times(candor_event, candor_event, uint64_t*, uint64_t*) {
  throw Error{CANDOR_ERROR_UNSUPPORTED, "liboffload's events have no times"};
}

void event_release(candor_event event) { olDestroyEvent(native(event)); }

} // namespace
} // namespace candor::adapter::offload

CANDOR_DEFINE_ADAPTER(candor::adapter::offload, nullptr)
