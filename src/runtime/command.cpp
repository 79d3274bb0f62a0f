#include "runtime/command.hpp"

#include "runtime/cleanup.hpp"
#include "runtime/kernel.hpp"
#include "runtime/process.hpp"
#include "runtime/queue.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/trace.hpp"

#include <array>
#include <pthread.h>
#include <thread>

namespace candor::runtime {
namespace {

/// A thread's commands that are not in use. It has no destructor, so that finding it takes no guard, and so that it
/// serves static objects, which are destroyed after the main thread's own.
class Spares {
public:
  Command* take() {
    if (count_ == 0) [[unlikely]]
      return new Command;
    return commands_[--count_];
  }

  void give(Command* command) {
    if (count_ == room_ && !open()) [[unlikely]]
      return delete command;
    commands_[count_++] = command;
  }

private:
  /// Makes room, unless it has, for as long as the thread lives.
  [[gnu::noinline]] bool open() {
    static const pthread_key_t key = [] {
      pthread_key_t made = -1;
      pthread_key_create(&made, [](void* self) { static_cast<Spares*>(self)->close(); });
      return made;
    }();
    if (room_ != 0 || pthread_setspecific(key, this) != 0) return false;
    room_ = commands_.size();
    return true;
  }

  void close() {
    while (count_ > 0) delete commands_[--count_];
    room_ = 0;
  }

  std::array<Command*, 32> commands_{};
  size_t count_ = 0;
  size_t room_ = 0;
};

constinit thread_local Spares spares;

/// Empties a member that few commands use.
template <class Member> void drop_rare(Member& member) {
  if constexpr (requires { member.clear(); }) {
    if (!member.empty()) [[unlikely]]
      member.clear();
  } else if (member) [[unlikely]] {
    member = {};
  }
}

} // namespace

void CommandList::push(CommandRef command) {
  Command* const added = command.detach();
  added->next_in_list = nullptr;
  (first_ ? last_->next_in_list : first_) = added;
  last_ = added;
}

CommandRef CommandList::pop() {
  return CommandRef::adopt(first_ ? std::exchange(first_, first_->next_in_list) : nullptr);
}

[[gnu::hot]] CommandRef Command::make(std::shared_ptr<Queue> queue, source_location where) {
  CommandRef command = CommandRef::adopt(spares.take());
  command->references_.store(runtime_reference, std::memory_order_relaxed);
  command->where = where;
  if (queue) {
    command->device = &queue->device;
    command->errors = queue->errors;
    command->profiled = queue->is_profiled;
    if (queue->is_traced) [[unlikely]]
      command->trace_id = trace::new_id();
    command->queue = std::move(queue);
  }
  return command;
}

[[gnu::hot]] void Command::recycle() noexcept {
  tsan::acquire(this);
  for (candor_event* event : {&start_event, &end_event})
    if (*event && !is_forked()) [[unlikely]]
      device->check_release(device->adapter.event_release(std::exchange(*event, nullptr)));
  action = Action::none;
  action_name = nullptr;
  device = nullptr;
  stream = nullptr;
  may_block = profiled = timed = is_private = false;
  trace_id = awaited = 0;
  launch.kernel = nullptr;
  drop_rare(launch.bundle);
  drop_rare(launch.constants);
  launch.local_bytes = 0;
  drop_rare(launch.arguments);
  drop_rare(launch.parameters);
  drop_rare(interop);
  drop_rare(checked);
  drop_rare(text_streams);
  drop_rare(native_events);
  state_.store(State::held, std::memory_order_relaxed);
  is_void.store(false, std::memory_order_relaxed);
  drop_rare(fallbacks);
  drop_rare(serves);
  requirements.clear();
  drop_rare(regions);
  dependencies.clear();
  drop_rare(task);
  drop_rare(keep_alive);
  drop_rare(queue);
  errors.reset();
  spares.give(this);
}

bool Command::is_known_complete() const {
  const State now = state();
  return now == State::complete || (now == State::issued && stream->has_passed(position));
}

bool Command::is_complete() {
  const State now = state();
  return now == State::complete || (now == State::issued && stream->poll(*this));
}

void Command::block_while_held() const {
  complete_before_waiting();
  Cleanup::note_blocked_by(this);
  state_.wait(State::held);
  tsan::acquire(this);
  Cleanup::note_blocked_by(nullptr);
}

void Command::wait() noexcept {
  wait_while_held();
  if (state() == State::issued) stream->wait(*this);
}

bool Command::wait_for(std::chrono::nanoseconds limit) {
  using namespace std::chrono_literals;
  if (state() == State::issued && stream->has_little_to_do()) return wait(), true;
  // A GPU's driver would spin too. A CPU needs its cores.
  const bool is_gpu = device && device->info.type == CANDOR_DEVICE_GPU;
  const auto start = std::chrono::steady_clock::now();
  while (!is_complete()) {
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (waited >= limit) return false;
    if (waited > (is_gpu ? 2ms : 100us))
      std::this_thread::sleep_for(waited / 16);
    else if (!is_gpu)
      std::this_thread::yield();
  }
  return true;
}

Report& Command::about(Report& report) const {
  if (device) device->about(report);
  if (launch.kernel) report.kernel(launch.kernel->facts.name);
  return report.at(where);
}

uint64_t now_in_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace candor::runtime
