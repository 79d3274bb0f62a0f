// The OpenCL backend: contexts, queues and events. Candor's own context on a platform holds all of its devices.
#include "adapter/opencl/session.hpp"

#include <algorithm>
#include <array>
#include <memory>

struct candor_event_t {
  opencl::OwnedEvent native;
  uint64_t queued_at; ///< in the time of the host's clock
};

namespace candor::adapter::opencl {
namespace {

struct Contexts {
  std::mutex mutex;
  std::map<uint32_t, Context> own; ///< by platform
  std::map<Context, Allocations> allocations;
};

Contexts& contexts() {
  static auto* const all = new Contexts;
  return *all;
}

/// Sets the variables that turn off the faulty passes of PoCL 7.1's compiler, unless the user has set them.
void avoid_faults_of_pocl() {
  // It gives wrong results where it recomputes a value after a barrier.
  setenv("POCL_PREGION_VALUE_REMAT", "0", /*overwrite=*/0);
  // By default it adds barriers to loops and copies the code that follows a barrier, and aborts on some of the results.
  // The first variable stops both in a kernel that has barriers, and the second in one that has none.
  setenv("POCL_WORK_GROUP_METHOD", "cbs", /*overwrite=*/0);
  setenv("POCL_FORCE_PARALLEL_OUTER_LOOP", "0", /*overwrite=*/0);
}

/// Opens a device in a context. The caller holds the lock of `contexts()`.
candor_session open(uint32_t platform, Device device, Context context) {
  if (is_pocl(device)) avoid_faults_of_pocl();
  std::optional<UsmFunctions> usm;
  if (has_intel_usm(device)) usm.emplace(platform_at(platform));
  return new candor_session_t{device, context, usm, svm_capabilities(device), contexts().allocations[context]};
}

void device_open(uint32_t platform, uint32_t index, candor_session* session) {
  const std::vector<Device> devices = devices_of(platform);
  const std::array<intptr_t, 3> properties{context_platform, reinterpret_cast<intptr_t>(platform_at(platform)), 0};
  const std::lock_guard lock(contexts().mutex);
  Context& context = contexts().own[platform];
  if (!context) context = clCreateContext(properties.data(), devices.size(), devices.data(), nullptr, nullptr);
  *session = open(platform, devices.at(index), context);
}

void session_adopt(uint32_t platform, uint32_t index, candor_native native, candor_session* session) {
  auto* context = reinterpret_cast<Context>(native);
  Device device = devices_of(platform).at(index);
  *session = nullptr;
  if (std::ranges::count(get_list<Device>(clGetContextInfo, context, context_devices), device) == 0) return;
  clRetainContext(context);
  const std::lock_guard lock(contexts().mutex);
  *session = open(platform, device, context);
}

void free_memory(candor_session, uint64_t*) {
  throw Error{CANDOR_ERROR_UNSUPPORTED, "OpenCL does not tell how much memory is free"};
}

/// Only a queue with a priority needs the newer function, which drivers of OpenCL 1.2 lack.
Queue create_queue(const candor_session_t& session, uint32_t traits) {
  const Flags flags = traits & CANDOR_STREAM_TIMED ? queue_profiling_enable : 0;
  if (!(traits & (CANDOR_STREAM_LOW_PRIORITY | CANDOR_STREAM_HIGH_PRIORITY)) || !has_priorities(session.device))
    return clCreateCommandQueue(session.context, session.device, flags);
  const Flags priority = traits & CANDOR_STREAM_HIGH_PRIORITY ? queue_priority_high : queue_priority_low;
  const std::array<Flags, 5> properties{queue_properties, flags, queue_priority, priority, 0};
  return clCreateCommandQueueWithProperties(session.context, session.device, properties.data());
}

void stream_create(candor_session session, uint32_t traits, candor_stream* stream) {
  *stream = new candor_stream_t{*session, create_queue(*session, traits)};
  session->own(session->streams, *stream);
}

void stream_adopt(candor_session session, candor_object, candor_native native, candor_stream* stream,
                  uint32_t* traits) {
  auto* queue = reinterpret_cast<Queue>(native);
  check_context(*session, get<Context>(clGetCommandQueueInfo, queue, queue_context), "cl_command_queue");
  const auto flags = get<Flags>(clGetCommandQueueInfo, queue, queue_properties);
  const bool in_order = !(flags & queue_out_of_order);
  *traits = (in_order ? CANDOR_STREAM_IN_ORDER : 0) | (flags & queue_profiling_enable ? CANDOR_STREAM_TIMED : 0);
  const bool ours = get<Device>(clGetCommandQueueInfo, queue, queue_device) == session->device;
  *stream = ours ? new candor_stream_t{*session, queue, in_order, /*is_users=*/true} : nullptr;
  if (ours) session->own(session->streams, *stream);
}

void stream_release(candor_stream stream) {
  const std::unique_ptr<candor_stream_t> ended(stream);
  const std::lock_guard lock(stream->session.mutex);
  std::erase(stream->session.streams, stream);
}

/// The session and its streams remain as empty objects, since an old event may still be asked for its native handle.
void session_release(candor_session session) {
  for (const uintptr_t address : session->allocations.starts())
    if (const auto found = session->allocations.find(address); found && found->owner == session)
      usm_free(session, found->kind, reinterpret_cast<void*>(address));
  for (candor_stream stream : session->streams) {
    stream->last = {};
    if (Queue queue = std::exchange(stream->queue, nullptr); !stream->is_users) clReleaseCommandQueue(queue);
  }
  session->kernels.clear();
  session->programs.clear();
  clReleaseContext(session->context);
}

/// Throws if the command has failed, in which case its status is the error number.
bool is_done(Event event) {
  const auto status = get<int>(clGetEventInfo, event, event_status);
  if (status < 0) throw error_for(status, clGetEventInfo.name);
  return status == complete;
}

void stream_wait(candor_stream stream) { clFinish(stream->queue); }

void stream_is_idle(candor_stream stream, int* idle) {
  const OwnedEvent last = stream->last_event();
  *idle = !last || is_done(last);
}

void prefetch(candor_stream, const void*, uint64_t) {} // No known driver acts on this hint.

void await_native(candor_stream stream, candor_native native) {
  auto* event = reinterpret_cast<Event>(native);
  stream->enqueue([&](Queue queue, Event* done) { clEnqueueBarrierWithWaitList(queue, 1, &event, done); });
}

void await_event(candor_stream stream, candor_event event) { await_native(stream, as_native(Event(event->native))); }

void event_record(candor_stream stream, int timed, candor_event* event) {
  const uint64_t now = monotonic_nanoseconds();
  if (timed || !stream->last_event())
    stream->enqueue([](Queue queue, Event* done) { clEnqueueMarkerWithWaitList(queue, 0, nullptr, done); });
  *event = new candor_event_t{stream->last_event(), now};
}

void event_wait(candor_event event) {
  Event native = event->native;
  clWaitForEvents(1, &native);
}

void event_is_done(candor_event event, int* done) { *done = is_done(event->native); }

void event_times(candor_event first, candor_event second, uint64_t* first_time, uint64_t* second_time) {
  const auto time = [](Event event, int which) { return get<uint64_t>(clGetEventProfilingInfo, event, which); };
  // Intel's CPU runtime does not tell when a marker was queued, but submits it at once.
  const uint64_t queued = time(first->native, profiling_command_queued);
  const uint64_t offset = first->queued_at - (queued != 0 ? queued : time(first->native, profiling_command_submit));
  *first_time = time(first->native, profiling_command_end) + offset;
  *second_time = std::max(*first_time, time(second->native, profiling_command_end) + offset);
}

void event_release(candor_event event) { delete event; }

template <class Object> void count(const VendorFunction<error_for, Result, Object>& change, candor_native native) {
  change(reinterpret_cast<Object>(native));
}

void count_reference(bool more, candor_object kind, candor_native native) {
  switch (kind) {
  case CANDOR_OBJECT_CONTEXT: return count(more ? clRetainContext : clReleaseContext, native);
  case CANDOR_OBJECT_EVENT: return count(more ? clRetainEvent : clReleaseEvent, native);
  case CANDOR_OBJECT_MEMORY: return count(more ? clRetainMemObject : clReleaseMemObject, native);
  case CANDOR_OBJECT_KERNEL: return count(more ? clRetainKernel : clReleaseKernel, native);
  case CANDOR_OBJECT_PROGRAM: return count(more ? clRetainProgram : clReleaseProgram, native);
  default: return count(more ? clRetainCommandQueue : clReleaseCommandQueue, native);
  }
}

void retain(candor_object kind, candor_native native) { count_reference(true, kind, native); }

void release(candor_session, candor_object kind, candor_native native) { count_reference(false, kind, native); }

void native_of(candor_object kind, void* object, candor_native* native) {
  if (kind == CANDOR_OBJECT_CONTEXT) *native = as_native(static_cast<candor_session>(object)->context);
  if (kind == CANDOR_OBJECT_STREAM) *native = as_native(static_cast<candor_stream>(object)->queue);
  if (kind == CANDOR_OBJECT_EVENT) *native = as_native(Event(static_cast<candor_event>(object)->native));
}

void native_memory(candor_place place, uint64_t bytes, candor_native* native) {
  *native = as_native(part_of(place, bytes).release());
}

constexpr candor_interop interop{.retain = entry<retain>,
                                 .release = entry<release>,
                                 .program_build = entry<program_build>,
                                 .native_of = entry<native_of>,
                                 .native_memory = entry<native_memory>,
                                 .session_adopt = entry<session_adopt>,
                                 .stream_adopt = entry<stream_adopt>,
                                 .await_native = entry<await_native>,
                                 .memory_info = entry<memory_info>,
                                 .kernel_adopt = entry<kernel_adopt>,
                                 .program_from_source = entry<program_from_source>,
                                 .kernel_named = entry<kernel_named>,
                                 .compiles_opencl_c = true,
                                 .keeps_parameters = true,
                                 .session_release = entry<session_release>,
                                 .stream_release = entry<stream_release>};

} // namespace
} // namespace candor::adapter::opencl

CANDOR_DEFINE_ADAPTER(opencl, &interop)
