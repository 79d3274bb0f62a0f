// The code that the CUDA and HIP backends share. It is compiled once for each, with that backend's folder on the
// include path and CANDOR_VENDOR as the name of its namespace.
#include "adapter/fill.hpp"
#include "support/thread_object.hpp"
#include "vendor.hpp"

#include <array>
#include <memory>
#include <vector>

namespace vendor = candor::adapter::CANDOR_VENDOR;

struct candor_session_t {
  vendor::Scope scope;

  std::mutex mutex;
  std::array<std::vector<candor_event>, 2> spare_events; ///< indexed by whether they are timed
  vendor::Event epoch = nullptr;                         ///< relates the device's clock to the host's
  uint64_t epoch_time = 0;
  std::set<candor_session> borrowed_peers; ///< the peers to which another library had already enabled access
};

struct candor_stream_t {
  candor_session session;
  vendor::Stream native = nullptr;
};

struct candor_event_t {
  candor_session session;
  bool timed;
  vendor::Event native = nullptr;
};

namespace candor::adapter::CANDOR_VENDOR {
namespace {

void device_open(uint32_t, uint32_t ordinal, candor_session* session) {
  const Scope scope = primary_scope(ordinal);
  const ActiveScope stays_if_the_thread_has_no_other(scope);
  *session = new candor_session_t{scope};
}

void free_memory(candor_session session, uint64_t* bytes) {
  const ActiveScope scope(session->scope);
  size_t total = 0;
  call::memory_info(bytes, &total);
}

void peer_traits(candor_session session, candor_session peer, uint32_t* traits) {
  int access = 0;
  int atomics = 0;
  call::can_access_peer(&access, session->scope.device, peer->scope.device);
  if (access) call::peer_attribute(&atomics, peer_atomics, session->scope.device, peer->scope.device);
  *traits = (access ? CANDOR_PEER_ACCESS : 0) | (atomics ? CANDOR_PEER_ATOMICS : 0);
}

/// Peer access belongs to the primary context, which other libraries share. So Candor disables only the access that it
/// has enabled itself.
void peer_enable(candor_session session, candor_session peer, int enabled) {
  const ActiveScope scope(session->scope);
  const std::lock_guard lock(session->mutex);
  if (!enabled && session->borrowed_peers.erase(peer) != 0) return;
  try {
    set_peer_access(peer->scope, enabled != 0);
  } catch (const Error& error) {
    if (error.number != error_peer_enabled) throw;
    session->borrowed_peers.insert(peer);
  }
}

void usm_allocate(candor_session session, candor_usm_kind kind, uint64_t bytes, void** address) {
  const ActiveScope scope(session->scope);
  *address = allocate(kind, bytes);
}

void usm_free(candor_session session, candor_usm_kind kind, void* address) {
  try {
    const ActiveScope scope(session->scope);
    deallocate(kind, address);
  } catch (const Error& error) {
    // A static object may outlive the driver, which has then freed everything.
    if (error.number != error_deinitialized) throw;
  }
}

void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address) {
  usm_allocate(session, CANDOR_USM_DEVICE, bytes, address);
  *memory = static_cast<candor_memory>(*address);
}

void buffer_free(candor_session session, candor_memory memory) { usm_free(session, CANDOR_USM_DEVICE, memory); }

void kernel_load(candor_session session, const void* binary, uint64_t bytes, const char*, const char* entry,
                 candor_kernel* kernel, candor_kernel_info* info) {
  const ActiveScope scope(session->scope);
  Module module = nullptr;
  Function function = load({static_cast<const char*>(binary), bytes}, entry, module);
  *info = prepare(session->scope, function);
  info->program = as_native(module);
  *kernel = reinterpret_cast<candor_kernel>(function);
}

void assemble(candor_session session, const void* binary, uint64_t bytes, const void** code, uint64_t* code_bytes) {
  const ActiveScope scope(session->scope);
  std::string& kept = thread_object<std::string>();
  kept = machine_code_of({static_cast<const char*>(binary), bytes});
  *code = kept.data();
  *code_bytes = kept.size();
}

void stream_create(candor_session session, uint32_t traits, candor_stream* stream) {
  const ActiveScope scope(session->scope);
  auto fresh = std::make_unique<candor_stream_t>(session);
  if (traits & (CANDOR_STREAM_LOW_PRIORITY | CANDOR_STREAM_HIGH_PRIORITY)) {
    int lowest = 0;
    int highest = 0;
    call::priority_range(&lowest, &highest);
    call::stream_create_with_priority(&fresh->native, stream_non_blocking,
                                      traits & CANDOR_STREAM_HIGH_PRIORITY ? highest : lowest);
  } else {
    call::stream_create(&fresh->native, stream_non_blocking);
  }
  *stream = fresh.release();
}

void stream_wait(candor_stream stream) {
  const ActiveScope scope(stream->session->scope); // A user's stream may be the context's default stream.
  call::stream_wait(stream->native);
}

void stream_is_idle(candor_stream stream, int* idle) {
  const ActiveScope scope(stream->session->scope);
  *idle = call::stream_query.is_true(error_not_ready, stream->native);
}

/// Chooses the work-group size for a launch that has none: the largest that divides the range and suits every kernel.
void choose_groups(candor_launch& launch) {
  uint64_t room = 256;
  for (int axis = 0; axis < 3; ++axis) {
    uint64_t size = std::min<uint64_t>(room, axis == 2 ? 64 : room);
    while (launch.groups[axis] % size != 0) --size;
    launch.local[axis] = size;
    launch.groups[axis] /= size;
    room /= size;
  }
}

void launch_foreign(Stream stream, candor_launch launch) {
  constexpr uint64_t local_alignment = 16;
  if (launch.local[0] == 0) choose_groups(launch);
  std::vector<uint64_t> words(launch.parameter_count);
  std::vector<void*> values;
  launch.local_bytes = 0;
  for (uint32_t index = 0; index < launch.parameter_count; ++index) {
    const candor_parameter& parameter = launch.parameters[index];
    const bool local = parameter.kind == CANDOR_PARAMETER_LOCAL;
    words[index] = local ? launch.local_bytes : address_of(parameter.memory);
    if (local) launch.local_bytes += (parameter.bytes + local_alignment - 1) / local_alignment * local_alignment;
    values.push_back(parameter.kind == CANDOR_PARAMETER_VALUE ? const_cast<void*>(parameter.value) : &words[index]);
  }
  launch_with_values(stream, launch, values.data());
}

void launch(candor_stream stream, const candor_launch* launch) {
  const ActiveScope scope(stream->session->scope);
  launch->arguments ? launch_with_block(stream->native, *launch) : launch_foreign(stream->native, *launch);
}

auto row_copier(candor_stream stream) {
  return [stream](candor_place to, candor_place from, uint64_t bytes) {
    copy_bytes(stream->native, pointer_to(to), pointer_to(from), bytes);
  };
}

void copy(candor_stream stream, const candor_copy* copy) {
  const ActiveScope scope(stream->session->scope);
  if (copy->rows > 1 && std::max(copy->to_pitch, copy->from_pitch) <= INT32_MAX)
    return copy_rows(stream->native, *copy);
  copy_by_rows(*copy, row_copier(stream));
}

void fill(candor_stream stream, candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count) {
  const ActiveScope scope(stream->session->scope);
  if (!can_set(pointer_to(to))) return fill_by_copies(to, pattern, pattern_bytes, count, row_copier(stream));
  const auto set = [&](candor_place place, const void* word, uint64_t word_bytes, uint64_t words) {
    uint32_t value = 0;
    std::memcpy(&value, word, word_bytes);
    set_words(stream->native, pointer_to(place), value, word_bytes, words);
  };
  fill_in_words({nullptr, address_of(to)}, pattern, pattern_bytes, count, sizeof(uint32_t), set, row_copier(stream));
}

void prefetch(candor_stream stream, const void* shared, uint64_t bytes) {
  const ActiveScope scope(stream->session->scope);
  migrate(stream->session->scope, stream->native, shared, bytes);
}

void await_native(candor_stream stream, candor_native event) {
  const ActiveScope scope(stream->session->scope);
  call::stream_await(stream->native, reinterpret_cast<Event>(event), 0);
}

void await_event(candor_stream stream, candor_event event) { await_native(stream, as_native(event->native)); }

void set_epoch(candor_session_t& session) {
  Stream idle = nullptr;
  Event epoch = nullptr;
  call::stream_create(&idle, stream_non_blocking);
  call::event_create(&epoch, 0);
  call::event_record(epoch, idle);
  call::event_wait(epoch);
  session.epoch_time = monotonic_nanoseconds();
  session.epoch = epoch;
}

std::unique_ptr<candor_event_t> take_event(candor_session_t& session, bool timed) {
  const std::lock_guard lock(session.mutex);
  if (timed && !session.epoch) set_epoch(session);
  if (std::vector<candor_event>& spare = session.spare_events[timed]; !spare.empty()) {
    std::unique_ptr<candor_event_t> event(spare.back());
    spare.pop_back();
    return event;
  }
  auto event = std::make_unique<candor_event_t>(&session, timed);
  call::event_create(&event->native, timed ? 0 : event_disable_timing);
  return event;
}

void event_record(candor_stream stream, int timed, candor_event* event) {
  const ActiveScope scope(stream->session->scope);
  std::unique_ptr<candor_event_t> taken = take_event(*stream->session, timed != 0);
  call::event_record(taken->native, stream->native);
  *event = taken.release();
}

void event_wait(candor_event event) { call::event_wait(event->native); }

void event_is_done(candor_event event, int* done) { *done = call::event_query.is_true(error_not_ready, event->native); }

uint64_t nanoseconds_between(Event first, Event second) {
  float milliseconds = 0;
  call::event_distance(&milliseconds, first, second);
  return static_cast<uint64_t>(std::max<double>(milliseconds, 0) * 1e6);
}

/// The driver reports a `float`, which is too coarse far from the epoch. So the second time is measured from the first.
void event_times(candor_event first, candor_event second, uint64_t* first_time, uint64_t* second_time) {
  const ActiveScope scope(first->session->scope);
  *first_time = first->session->epoch_time + nanoseconds_between(first->session->epoch, first->native);
  *second_time = *first_time + nanoseconds_between(first->native, second->native);
}

/// Keeps the event for reuse. A stream that waits for it has captured its state, so it may be recorded again at once.
void event_release(candor_event event) {
  const std::lock_guard lock(event->session->mutex);
  event->session->spare_events[event->timed].push_back(event);
}

void make_current(candor_session session) { activate(session->scope); }

void native_of(candor_object kind, void* object, candor_native* native) {
  if (kind == CANDOR_OBJECT_CONTEXT) *native = as_native(static_cast<candor_session>(object)->scope.context);
  if (kind == CANDOR_OBJECT_STREAM) *native = as_native(static_cast<candor_stream>(object)->native);
  if (kind == CANDOR_OBJECT_EVENT) *native = as_native(static_cast<candor_event>(object)->native);
}

void session_adopt(uint32_t, uint32_t ordinal, candor_native native, candor_session* session) {
  const Scope scope{static_cast<Device>(ordinal), reinterpret_cast<Context>(native)};
  *session = context_holds(scope.context, ordinal) ? new candor_session_t{scope} : nullptr;
}

void stream_adopt(candor_session session, candor_object, candor_native native, candor_stream* stream,
                  uint32_t* traits) {
  const ActiveScope scope(session->scope);
  const candor_stream_t adopted{session, reinterpret_cast<Stream>(native)};
  *stream = is_stream_of(session->scope, adopted.native) ? new candor_stream_t(adopted) : nullptr;
  *traits = CANDOR_STREAM_IN_ORDER;
}

void stream_release(candor_stream stream) { delete stream; }

void context_id(candor_native native, uint64_t* id) { *id = id_of(reinterpret_cast<Context>(native)); }

void memory_info(candor_session session, candor_memory memory, void** address, uint64_t* bytes) {
  const ActiveScope scope(session->scope);
  *bytes = bytes_from(*address = memory);
}

void kernel_adopt(candor_session session, candor_kernel kernel, candor_kernel_info* info) {
  const ActiveScope scope(session->scope);
  *info = prepare(session->scope, reinterpret_cast<Function>(kernel));
}

/// The relaxed mode lets other threads go on calling the driver, such as to allocate memory.
void capture_begin(candor_stream stream) {
  const ActiveScope scope(stream->session->scope);
  call::capture_begin(stream->native, capture_relaxed);
}

void capture_end(candor_stream stream, candor_graph* graph) {
  const ActiveScope scope(stream->session->scope);
  Graph captured = nullptr;
  call::capture_end(stream->native, &captured);
  const std::unique_ptr<std::remove_pointer_t<Graph>, void (*)(Graph)> description(
      captured, [](Graph used) { call::graph_destroy.unchecked(used); });
  ExecutableGraph executable = nullptr;
  call::graph_instantiate(&executable, captured, 0);
  *graph = reinterpret_cast<candor_graph>(executable);
}

void graph_launch(candor_stream stream, candor_graph graph) {
  const ActiveScope scope(stream->session->scope);
  call::graph_launch(reinterpret_cast<ExecutableGraph>(graph), stream->native);
}

void graph_release(candor_session session, candor_graph graph) {
  try {
    const ActiveScope scope(session->scope);
    call::executable_destroy(reinterpret_cast<ExecutableGraph>(graph));
  } catch (const Error& error) {
    if (error.number != error_deinitialized) throw;
  }
}

constexpr candor_graphs graphs{entry<capture_begin>, entry<capture_end>, entry<graph_launch>, entry<graph_release>};

constexpr candor_interop interop{.make_current = entry<make_current>,
                                 .native_of = entry<native_of>,
                                 .native_memory = entry<memory_as_address>,
                                 .session_adopt = entry<session_adopt>,
                                 .stream_adopt = entry<stream_adopt>,
                                 .await_native = entry<await_native>,
                                 .memory_info = entry<memory_info>,
                                 .kernel_adopt = entry<kernel_adopt>,
                                 .stream_release = entry<stream_release>,
                                 .context_id = entry<context_id>};

} // namespace
} // namespace candor::adapter::CANDOR_VENDOR

CANDOR_DEFINE_ADAPTER(vendor, &interop, nullptr, nullptr, nullptr, entry<peer_traits>, entry<peer_enable>,
                      assembles ? entry<assemble> : nullptr, &graphs)
