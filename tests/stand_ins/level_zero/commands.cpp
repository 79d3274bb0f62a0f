// Command lists, queues and events.
#include "stand_ins/level_zero/engine.hpp"

#include <bit>
#include <list>
#include <memory>
#include <utility>

using namespace stand_in;

namespace {

using Command = std::function<void(candor_stream)>;
using Mark = std::shared_ptr<candor_event_t>;

Mark mark(candor_stream stream, bool timed) {
  candor_event event = nullptr;
  check(engine().table.event_record(stream, timed, &event));
  return {event, engine().table.event_release};
}

bool is_passed(const Mark& point) {
  int done = 0;
  check(engine().table.event_is_done(point.get(), &done));
  return done != 0;
}

} // namespace

struct _ze_command_queue_handle_t {
  candor_stream stream;
};

struct _ze_command_list_handle_t {
  candor_stream stream; ///< null unless it is immediate
  bool in_order;
  bool after_barrier = false;
  bool closed = false;
  bool has_dependencies = false; ///< there has been a barrier since the driver last copied with the CPU
  std::vector<Command> recorded;
};

struct _ze_event_handle_t {
  Mark signal;
  uint64_t* time;
  uint64_t seconds_ahead;
  std::vector<Mark> waiters;
};

namespace {

constexpr uint32_t compute_engine = 1;
constexpr Result error_invalid_argument = 0x78000004;

candor_stream new_stream(const QueueDescription* description) {
  check_type(description);
  require(description->ordinal == compute_engine, "kernels go to an engine that computes");
  candor_stream stream = nullptr;
  check(engine().table.stream_create(engine().session, CANDOR_STREAM_TIMED, &stream));
  return stream;
}

void append(List list, bool is_barrier, Event signal, const std::vector<Event>& awaited, const Command& work,
            uint64_t* time = nullptr) {
  require(!list->closed, "a closed list takes no command");
  require(list->in_order || is_barrier || list->after_barrier, "a barrier keeps a command after the one before");
  list->after_barrier = is_barrier;
  list->has_dependencies |= is_barrier;
  const Command command = [=](candor_stream stream) {
    for (Event event : awaited) {
      require(event->signal != nullptr, "an event is waited for only once it is to be signalled");
      check(engine().table.await_event(stream, event->signal.get()));
      event->waiters.push_back(mark(stream, false));
    }
    if (work) work(stream);
    if (!signal) return;
    require(!signal->signal, "an event is reset before it is signalled again");
    *signal = {mark(stream, time != nullptr), time, seconds_ahead};
  };
  list->stream ? command(list->stream) : list->recorded.push_back(command);
}

void append_work(List list, Event signal, const Command& work) { append(list, false, signal, {}, work); }

candor_place at(const void* address) { return {nullptr, reinterpret_cast<uintptr_t>(address)}; }

void launch(_ze_kernel_handle_t kernel, GroupCount groups, candor_stream stream) {
  for (size_t index = 0; index < kernel.parameters.size(); ++index) {
    candor_parameter& parameter = kernel.parameters[index];
    require(parameter.kind != CANDOR_PARAMETER_UNSET, "every argument is set");
    if (parameter.kind == CANDOR_PARAMETER_VALUE) parameter.value = kernel.values[index].data();
  }
  const candor_launch launch{.kernel = kernel.native,
                             .groups = {groups.group_count_x, groups.group_count_y, groups.group_count_z},
                             .local = {kernel.local[0], kernel.local[1], kernel.local[2]},
                             .parameters = kernel.parameters.data(),
                             .parameter_count = static_cast<uint32_t>(kernel.parameters.size()),
                             .dimensions = 3};
  if (watches_atomics()) watch_for_atomics();
  check(engine().table.launch(stream, &launch));
  seconds_ahead += number_from("STAND_IN_KERNEL_SECONDS", 0);
}

bool is_idle(List list) {
  int idle = 0;
  check(engine().table.stream_is_idle(list->stream, &idle));
  return idle != 0;
}

/// Whether the driver would wait for an immediate list to drain, and then copy with the CPU.
bool copies_with_cpu(List list, const void* to, const void* from, size_t bytes, const std::vector<Event>& awaited) {
  const std::optional<Allocation> target = find(allocations(), to);
  const std::optional<Allocation> source = find(allocations(), from);
  const bool is_upload = target && target->kind == Kind::device;
  const std::optional<Allocation>& other = is_upload ? source : target;
  if (!list->stream || (!is_upload && (!source || source->kind != Kind::device))) return false;
  if (!other) return bytes <= (is_upload ? 4 << 20 : 1 << 10);
  return other->kind == Kind::host && bytes <= (is_upload ? 50 << 10 : 128) && !list->has_dependencies &&
         std::ranges::all_of(awaited, is_passed, &_ze_event_handle_t::signal);
}

void append_copy(List list, void* to, const void* from, size_t bytes, Event signal, const std::vector<Event>& awaited) {
  if (copies_with_cpu(list, to, from, bytes, awaited)) {
    if (!is_idle(list)) note_blocking();
    list->has_dependencies = false;
  } else if (model().stages_copies && list->stream && awaited.empty() && !find(allocations(), from) &&
             find(allocations(), to)) {
    static auto* const staged = new std::list<std::string>;
    from = staged->emplace_back(static_cast<const char*>(from), bytes).data();
  }
  const candor_copy copy{at(to), at(from), bytes, 1};
  append(list, false, signal, awaited, [=](candor_stream stream) { check(engine().table.copy(stream, &copy)); });
}

Result status_of(Event event) {
  if (!event->signal || !is_passed(event->signal)) return not_ready;
  uint64_t when = 0;
  if (!event->time) return 0;
  check(engine().table.event_times(event->signal.get(), event->signal.get(), &when, &when));
  *std::exchange(event->time, nullptr) = ticks_at(when, event->seconds_ahead);
  return 0;
}

/// A device writes its timestamps without being asked.
std::vector<Event>& all_events() {
  static auto* const events = new std::vector<Event>;
  return *events;
}

Result status_after_timestamps(Event asked) {
  const Result status = status_of(asked);
  for (Event event : all_events())
    if (event->time) status_of(event);
  return status;
}

} // namespace

extern "C" Result zeEventHostSynchronize(Event event, uint64_t) {
  if (const int error = injected(__func__)) return error;
  require(event->signal != nullptr, "the host waits only for an event that is to be signalled");
  check(engine().table.event_wait(event->signal.get())); // without the lock
  const std::lock_guard lock(calls().mutex);
  return status_after_timestamps(event);
}

STAND_IN(zeCommandListHostSynchronize, (List list, uint64_t timeout), {
  require(model().has_in_order_lists() && list->stream && timeout == 0, "only a newer driver polls an immediate list");
  const bool idle = is_idle(list);
  for (Event event : all_events())
    if (event->time) status_of(event);
  if (!idle) return not_ready;
});

STAND_IN(zeCommandQueueCreate, (Context, Device, const QueueDescription* description, Queue* queue),
         *queue = new _ze_command_queue_handle_t{new_stream(description)});
STAND_IN(zeCommandQueueExecuteCommandLists, (Queue queue, uint32_t count, List* lists, Fence), {
  require(count == 1 && lists[0]->closed, "a queue takes a closed list");
  for (const Command& command : lists[0]->recorded) command(queue->stream);
});
STAND_IN(zeCommandQueueDestroy, (Queue queue), delete queue);
STAND_IN(zeCommandListCreate, (Context, Device, const ListDescription* description, List* list),
         check_type(description), *list = new _ze_command_list_handle_t{nullptr, false});
STAND_IN(zeCommandListCreateImmediate, (Context, Device, const QueueDescription* description, List* list), {
  const bool in_order = description->flags & queue_in_order;
  require(!in_order || model().has_in_order_lists(), "only a newer driver has in-order lists");
  *list = new _ze_command_list_handle_t{new_stream(description), in_order};
});
STAND_IN(zeCommandListClose, (List list), list->closed = true);
STAND_IN(zeCommandListDestroy, (List list), delete list);

STAND_IN(zeCommandListAppendBarrier, (List list, Event signal, uint32_t count, Event* awaited),
         append(list, true, signal, {awaited, awaited + count}, nullptr));
STAND_IN(zeCommandListAppendWriteGlobalTimestamp, (List list, uint64_t* time, Event signal, uint32_t, Event*),
         append(list, false, signal, {}, nullptr, time));
STAND_IN(zeCommandListAppendLaunchKernel,
         (List list, Kernel kernel, const GroupCount* groups, Event signal, uint32_t, Event*), {
           require(kernel->local[0] != 0, "a kernel has its group size");
           require(kernel->reaches_all_usm || std::string_view(kernel->info.name) == "fill_words",
                   "a user's kernel may reach any USM");
           append_work(list, signal, std::bind_front(launch, *kernel, *groups));
         });
STAND_IN(zeCommandListAppendMemoryCopy,
         (List list, void* to, const void* from, size_t bytes, Event signal, uint32_t count, Event* awaited),
         append_copy(list, to, from, bytes, signal, {awaited, awaited + count}));
STAND_IN(zeCommandListAppendMemoryFill,
         (List list, void* to, const void* pattern, size_t step, size_t bytes, Event signal, uint32_t, Event*), {
           require(std::has_single_bit(step) && step <= 16 && at(to).offset % step == 0 && bytes % step == 0,
                   "a pattern is an aligned power of two that the engine takes");
           if (!find(allocations(), to)) return error_invalid_argument;
           if (step > 1) ++calls().calls["patterns kept"]; // for as long as the list lives
           const std::string word(static_cast<const char*>(pattern), step);
           append_work(list, signal, [=](candor_stream stream) {
             check(engine().table.fill(stream, at(to), word.data(), step, bytes / step));
           });
         });
STAND_IN(zeCommandListAppendMemoryPrefetch, (List list, const void*, size_t), append_work(list, nullptr, nullptr));

STAND_IN(zeEventPoolCreate, (Context, const PoolDescription* description, uint32_t, Device*, Pool* pool), {
  check_type(description);
  require(description->flags & pool_host_visible, "the host can see the events");
  *pool = new_handle<Pool>();
});
STAND_IN(zeEventCreate, (Pool, const EventDescription* description, Event* event), check_type(description),
         all_events().push_back(*event = new _ze_event_handle_t{}));
STAND_IN(zeEventQueryStatus, (Event event), return status_after_timestamps(event));
STAND_IN(zeEventHostReset, (Event event), {
  require(status_of(event) == 0 && std::ranges::all_of(event->waiters, is_passed),
          "an event is reset only when it is out of use");
  *event = {};
});
STAND_IN(zeEventDestroy, (Event event), std::erase(all_events(), event), delete event);
