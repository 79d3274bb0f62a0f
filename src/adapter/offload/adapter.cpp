// The Offload backend, on LLVM's liboffload. That library has no timestamps, prefetches or native handles.
#include "adapter/offload/session.hpp"

#include <algorithm>
#include <memory>

struct candor_event_t {
  candor_stream stream;
  offload::Event native = nullptr;
};

namespace candor::adapter::offload {
namespace {

void device_open(uint32_t platform, uint32_t index, candor_session* session) {
  *session = new candor_session_t{device_at(platform, index), is_amd(platform)};
}

void free_memory(candor_session, uint64_t*) {
  throw Error{CANDOR_ERROR_UNSUPPORTED, "liboffload does not tell how much memory is free"};
}

void kernel_load(candor_session session, const void* binary, uint64_t bytes, const char*, const char* entry,
                 candor_kernel* kernel, candor_kernel_info* info) {
  static std::mutex loading; // liboffload does not lock a device's list of programs.
  const std::lock_guard lock(loading);
  const std::string code(static_cast<const char*>(binary), bytes); // PTX has to end with a null byte.
  Program program = nullptr;
  if (const Result result = olCreateProgram.unchecked(session->device, code.c_str(), bytes + 1, &program))
    throw build_error(error_for(result, olCreateProgram.name), "");
  Symbol symbol = nullptr;
  olGetSymbol(program, entry, symbol_kind_kernel, &symbol);
  *kernel = reinterpret_cast<candor_kernel>(symbol);
  *info = {.max_group_size = UINT32_MAX};
}

void stream_create(candor_session session, uint32_t, candor_stream* stream) {
  auto fresh = std::make_unique<candor_stream_t>(*session);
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
  olLaunchKernel(stream->queue, stream->session.device, reinterpret_cast<Symbol>(launch->kernel), launch->arguments,
                 launch->argument_bytes, &size);
}

void prefetch(candor_stream, const void*, uint64_t) {} // liboffload cannot pass this hint on.

void await_event(candor_stream stream, candor_event event) { olWaitEvents(stream->queue, &event->native, 1); }

void event_record(candor_stream stream, int, candor_event* event) {
  auto fresh = std::make_unique<candor_event_t>(stream);
  olCreateEvent(stream->queue, &fresh->native);
  *event = fresh.release();
}

void event_wait(candor_event event) { olSyncEvent(event->native); }

/// The plugin for AMD reports each event as complete at once. It is right about queues, so there an event counts as
/// done when its whole queue is.
void event_is_done(candor_event event, int* done) {
  if (event->stream->session.is_amd) return stream_is_idle(event->stream, done);
  bool complete = false;
  olGetEventInfo(event->native, event_is_complete, sizeof complete, &complete);
  *done = complete;
}

void event_times(candor_event, candor_event, uint64_t*, uint64_t*) {
  throw Error{CANDOR_ERROR_UNSUPPORTED, "liboffload's events have no times"};
}

void event_release(candor_event event) {
  const std::unique_ptr<candor_event_t> owned(event);
  olDestroyEvent(event->native);
}

} // namespace
} // namespace candor::adapter::offload

CANDOR_DEFINE_ADAPTER(candor::adapter::offload, nullptr)
