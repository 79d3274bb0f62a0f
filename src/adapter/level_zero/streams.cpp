// Implements streams and events. A wait for a stream uses an event, since that works with drivers of any age.
#include "adapter/level_zero/session.hpp"

#include <memory>
#include <utility>

namespace candor::adapter::level_zero {
namespace {

using HeldEvent = std::unique_ptr<candor_event_t, decltype([](candor_event event) { event_release(event); })>;

/// Creates a pool of further events. The caller holds the session's lock.
void add_events(candor_session session) {
  constexpr uint32_t count = 256;
  const PoolDescription description{.flags = pool_host_visible, .count = count};
  Pool pool = nullptr;
  void* times = nullptr;
  zeEventPoolCreate(session->context, &description, 0, nullptr, &pool);
  usm_allocate(session, CANDOR_USM_HOST, count * sizeof(uint64_t), &times);
  for (uint32_t index = 0; index < count; ++index) {
    const EventDescription each{.index = index, .signal = event_scope_host, .wait = event_scope_host};
    Event event = nullptr;
    zeEventCreate(pool, &each, &event);
    session->unused_events.push_front(new candor_event_t{session, event, static_cast<uint64_t*>(times) + index});
  }
}

HeldEvent take_event(candor_session session) {
  std::unique_lock lock(session->mutex);
  std::deque<candor_event>& unused = session->unused_events;
  if (unused.empty() || (unused.front()->recorded && !zeEventQueryStatus.is_true(not_ready, unused.front()->native)))
    add_events(session);
  unused.front()->users = 1;
  HeldEvent event(unused.front());
  unused.pop_front();
  lock.unlock();

  if (event->recorded) zeEventHostReset(event->native);
  event->recorded = false;
  return event;
}

/// Returns an event that is signalled when the stream has run all its present commands. `fresh` records a new one,
/// since the user may have appended to the list.
HeldEvent end_of(candor_stream stream, bool fresh) {
  const std::lock_guard lock(stream->mutex);
  if (fresh || !stream->end) {
    candor_event event = nullptr;
    event_record(stream, false, &event);
    stream->end = event;
  }
  ++stream->end->users;
  return HeldEvent(stream->end);
}

/// Releases the objects of finished commands. The caller holds the stream's lock.
void release_finished(candor_stream stream) {
  while (!stream->earlier.empty() && zeEventQueryStatus.is_true(not_ready, stream->earlier.front().after->native)) {
    const candor_stream_t::InUse finished = std::move(stream->earlier.front());
    stream->earlier.pop_front();
    event_release(finished.after);
    for (candor_event awaited : finished.awaited) event_release(awaited);
    for (List list : finished.lists) zeCommandListDestroy(list);
  }
}

void note_reached(candor_stream stream, candor_event event) {
  const std::lock_guard lock(stream->mutex);
  if (stream->end == event) stream->idle = true;
}

} // namespace

void append(candor_stream stream, const std::function<void(List)>& command) {
  const std::lock_guard lock(stream->mutex);
  if (stream->end) event_release(std::exchange(stream->end, nullptr));
  stream->idle = false;
  List list = stream->list;
  if (stream->queue) {
    const ListDescription description{.command_queue_group_ordinal = stream->session->engine};
    zeCommandListCreate(stream->session->context, stream->session->device, &description, &list);
    stream->latest.lists.push_back(list);
  }
  if (!stream->in_order) zeCommandListAppendBarrier(list, nullptr, 0, nullptr);
  command(list);
  if (!stream->queue) return;
  zeCommandListClose(list);
  zeCommandQueueExecuteCommandLists(stream->queue, 1, &list, nullptr);
}

void stream_create(candor_session session, uint32_t traits, candor_stream* stream) {
  const bool in_order = session->has_in_order_lists;
  QueueDescription description{
      .ordinal = session->engine, .flags = in_order ? queue_in_order : 0U, .mode = queue_asynchronous};
  if (traits & CANDOR_STREAM_LOW_PRIORITY) description.priority = queue_priority_low;
  if (traits & CANDOR_STREAM_HIGH_PRIORITY) description.priority = queue_priority_high;
  List list = nullptr;
  zeCommandListCreateImmediate(session->context, session->device, &description, &list);
  *stream = new candor_stream_t{session, list, nullptr, in_order};
}

void stream_adopt(candor_session session, candor_object kind, candor_native native, candor_stream* stream,
                  uint32_t* traits) {
  *stream = kind == CANDOR_OBJECT_STREAM ? new candor_stream_t{session, reinterpret_cast<List>(native)}
                                         : new candor_stream_t{session, nullptr, reinterpret_cast<Queue>(native)};
  *traits = 0;
}

void stream_wait(candor_stream stream) {
  const HeldEvent end = end_of(stream, /*fresh=*/true);
  event_wait(end.get());
  note_reached(stream, end.get());
}

void stream_is_idle(candor_stream stream, int* idle) {
  const std::lock_guard lock(stream->mutex);
  if (!stream->idle) // An event that is appended now can only answer a later call.
    stream->idle = stream->in_order ? zeCommandListHostSynchronize.is_true(not_ready, stream->list, 0)
                                    : zeEventQueryStatus.is_true(not_ready, end_of(stream, /*fresh=*/false)->native);
  *idle = stream->idle;
}

void await_native(candor_stream stream, candor_native native) {
  auto* event = reinterpret_cast<Event>(native);
  append(stream, [&](List list) { zeCommandListAppendBarrier(list, nullptr, 1, &event); });
}

void await_event(candor_stream stream, candor_event event) {
  const std::lock_guard lock(stream->mutex);
  stream->latest.awaited.push_back(event);
  ++event->users;
  await_native(stream, as_native(event->native));
}

Event unfinished_work(candor_stream stream) {
  const std::lock_guard lock(stream->mutex);
  int idle = 0;
  stream_is_idle(stream, &idle);
  if (idle) return nullptr;
  HeldEvent end = end_of(stream, /*fresh=*/false);
  stream->latest.awaited.push_back(end.get());
  return end.release()->native;
}

void event_record(candor_stream stream, int timed, candor_event* recorded) {
  HeldEvent event = take_event(stream->session);
  const std::lock_guard lock(stream->mutex);
  release_finished(stream);
  append(stream, [&](List list) {
    timed ? zeCommandListAppendWriteGlobalTimestamp(list, event->time, event->native, 0, nullptr)
          : zeCommandListAppendBarrier(list, event->native, 0, nullptr);
  });
  event->recorded = true;
  if (!stream->latest.awaited.empty() || !stream->latest.lists.empty()) {
    std::swap(stream->earlier.emplace_back(), stream->latest);
    stream->earlier.back().after = event.get();
    ++event->users;
  }
  *recorded = event.release();
}

void event_wait(candor_event event) { zeEventHostSynchronize(event->native, UINT64_MAX); }

void event_is_done(candor_event event, int* done) { *done = zeEventQueryStatus.is_true(not_ready, event->native); }

/// The device's counter wraps, so times are measured back from the present.
void event_times(candor_event first, candor_event second, uint64_t* first_time, uint64_t* second_time) {
  const DeviceClock& clock = first->session->clock;
  uint64_t drivers_now = 0;
  uint64_t ticks = 0;
  zeDeviceGetGlobalTimestamps(first->session->device, &drivers_now, &ticks);
  *first_time = monotonic_nanoseconds() - clock.nanoseconds_between(*first->time, ticks);
  *second_time = *first_time + clock.nanoseconds_between(*first->time, *second->time);
}

void event_release(candor_event event) {
  if (--event->users != 0) return;
  const std::lock_guard lock(event->session->mutex);
  event->session->unused_events.push_back(event);
}

} // namespace candor::adapter::level_zero
