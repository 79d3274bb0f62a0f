// Defines an opened Level Zero device, and declares the table's entries, grouped by the file that defines them.
#pragma once

#include "adapter/level_zero/devices.hpp"

#include <atomic>
#include <deque>
#include <functional>

namespace level_zero = candor::adapter::level_zero;

struct candor_session_t {
  level_zero::Device device;
  level_zero::Context context;
  uint32_t engine; ///< the ordinal of the queue group that runs kernels
  bool has_in_order_lists;
  level_zero::DeviceClock clock;

  std::mutex mutex;
  std::deque<candor_event> unused_events; ///< oldest first; a recorded one may still be pending

  std::mutex fill_mutex;
  candor_kernel fill_kernel = nullptr; ///< built at the first fill that needs it
};

/// An event may be reset only when it has been signalled, and no command waits for it any more.
struct candor_event_t {
  candor_session session;
  level_zero::Event native;
  uint64_t* time; ///< in host USM
  bool recorded = false;
  std::atomic<int> users = 0; ///< the runtime, and each stream that may still wait for it or ask about it
};

/// A stream is an immediate command list, or else a user's command queue, which gets a new list for each command.
struct candor_stream_t {
  /// The objects that some commands use. The stream releases them once the event `after` is signalled.
  struct InUse {
    std::vector<candor_event> awaited;
    std::vector<level_zero::List> lists;
    candor_event after = nullptr;
  };

  candor_session session;
  level_zero::List list = nullptr;
  level_zero::Queue queue = nullptr;
  bool in_order = false; ///< if not, a barrier goes before each command

  std::recursive_mutex mutex; ///< Only one thread may use a list at a time, and a wait appends to it too.
  InUse latest;               ///< what the commands since the last event use
  std::deque<InUse> earlier;  ///< oldest first
  candor_event end = nullptr; ///< recorded after the last command, or null
  bool idle = true;
};

namespace candor::adapter::level_zero {

// streams.cpp

/// Calls `command(list)`, which appends one command, so that it runs after all earlier commands of the stream.
void append(candor_stream stream, const std::function<void(List)>& command);

/// Returns an event that follows all commands of the stream, for the wait list of its next one. It is null if the
/// stream is idle.
Event unfinished_work(candor_stream stream);

void stream_create(candor_session session, uint32_t traits, candor_stream* stream);
void stream_adopt(candor_session session, candor_object kind, candor_native native, candor_stream* stream,
                  uint32_t* traits);
void stream_wait(candor_stream stream);
void stream_is_idle(candor_stream stream, int* idle);
void await_native(candor_stream stream, candor_native event);
void await_event(candor_stream stream, candor_event event);
void event_record(candor_stream stream, int timed, candor_event* event);
void event_wait(candor_event event);
void event_is_done(candor_event event, int* done);
void event_times(candor_event first, candor_event second, uint64_t* first_time, uint64_t* second_time);
void event_release(candor_event event);

// memory.cpp
void usm_allocate(candor_session session, candor_usm_kind kind, uint64_t bytes, void** address);
void usm_free(candor_session session, candor_usm_kind kind, void* address);
void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address);
void buffer_free(candor_session session, candor_memory memory);
void copy(candor_stream stream, const candor_copy* copy);
void fill(candor_stream stream, candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count);
void prefetch(candor_stream stream, const void* shared, uint64_t bytes);

// adapter.cpp
Module build(candor_session session, const void* binary, uint64_t bytes, const char* options = "");
void launch(candor_stream stream, const candor_launch* launch);

} // namespace candor::adapter::level_zero
