#include "runtime/command.hpp"

#include "runtime/kernel.hpp"
#include "runtime/process.hpp"
#include "runtime/queue.hpp"

#include <array>
#include <thread>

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
  CommandRef command = CommandRef::adopt(Spares::closed ? new Command : spares.take());
  command->references_.store(runtime_reference, std::memory_order_relaxed);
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
  may_block = profiled = is_private = false;
  launch.kernel = nullptr;
  launch.bundle.reset();
  launch.constants.clear();
  launch.local_bytes = 0;
  launch.arguments.clear();
  launch.parameters.clear();
  interop.reset();
  checked.reset();
  text_streams.clear();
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

bool Command::wait_for(std::chrono::nanoseconds limit) {
  using namespace std::chrono_literals;
  if (state.load(std::memory_order_acquire) == State::issued && stream->has_little_to_do()) return wait(), true;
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
