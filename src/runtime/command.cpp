#include "runtime/command.hpp"

#include "runtime/kernel.hpp"
#include "runtime/process.hpp"
#include "runtime/queue.hpp"

#include <array>
#include <chrono>

namespace candor::runtime {
namespace {

class Spares {
public:
  Spares() = default;
  Spares(const Spares&) = delete;
  Spares& operator=(const Spares&) = delete;
  ~Spares() {
    closed = true;
    while (count_ > 0) delete commands_[--count_];
  }

  Command* take() { return count_ > 0 ? commands_[--count_] : new Command; }

  void give(Command* command) {
    if (count_ < commands_.size())
      commands_[count_++] = command;
    else
      delete command;
  }

  /// Static objects are destroyed after the main thread's own.
  static inline thread_local bool closed = false;

private:
  std::array<Command*, 32> commands_{};
  size_t count_ = 0;
};

thread_local Spares spares;

} // namespace

CommandRef Command::make(std::shared_ptr<Queue> queue, source_location where) {
  CommandRef command(Spares::closed ? new Command : spares.take());
  command->where = where;
  if (queue) {
    command->device = &queue->device;
    command->errors = queue->errors;
    command->profiled = queue->properties.has_property<sycl::property::queue::enable_profiling>();
    command->queue = std::move(queue);
  }
  return command;
}

void Command::recycle() noexcept {
  for (candor_event* event : {&start_event, &end_event})
    if (*event && !is_forked()) device->check_release(device->adapter.event_release(std::exchange(*event, nullptr)));
  action = Action::none;
  action_name = nullptr;
  device = nullptr;
  stream = nullptr;
  may_block = profiled = false;
  launch.kernel = nullptr;
  launch.bundle.reset();
  launch.constants.clear();
  launch.local_bytes = 0;
  launch.arguments.clear();
  launch.parameters.clear();
  interop.reset();
  native_events.clear();
  state.store(State::held, std::memory_order_relaxed);
  requirements.clear();
  regions.clear();
  dependencies.clear();
  task.reset();
  keep_alive.reset();
  queue.reset();
  errors.reset();
  if (Spares::closed)
    delete this;
  else
    spares.give(this);
}

bool Command::is_known_complete() const {
  const State now = state.load(std::memory_order_acquire);
  return now == State::complete || (now == State::issued && stream->has_passed(position));
}

bool Command::is_complete() {
  const State now = state.load(std::memory_order_acquire);
  return now == State::complete || (now == State::issued && stream->poll(*this));
}

void Command::wait() {
  state.wait(State::held, std::memory_order_acquire);
  if (state.load(std::memory_order_acquire) == State::issued) stream->wait(*this);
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
