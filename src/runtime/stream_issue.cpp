// Passes a stream's commands to the driver.
#include "runtime/checks/command.hpp"
#include "runtime/epochs.hpp"
#include "runtime/kernel.hpp"
#include "runtime/poller.hpp"
#include "runtime/stream.hpp"
#include "runtime/text_stream.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace candor::runtime {
namespace {

/// A program that never waits has its stream polled after so many commands that leave something to clear up.
constexpr size_t backlog_step = 256;

/// In instructions. Only a CPU kernel without loops has a known cost.
double work_of(const Command& command) {
  if (!command.device->is_builtin_cpu()) return HUGE_VAL;
  if (command.action == Command::Action::launch) {
    const candor_launch& launch = command.launch.native;
    const auto cost = static_cast<double>(command.launch.binary->lowered.cost);
    const uint64_t items =
        launch.groups[0] * launch.groups[1] * launch.groups[2] * launch.local[0] * launch.local[1] * launch.local[2];
    return cost == 0 ? HUGE_VAL : cost * static_cast<double>(items);
  }
  uint64_t bytes = 0;
  for (const candor_copy& region : command.regions) bytes += region.rows * region.row_bytes;
  return static_cast<double>(bytes);
}

} // namespace

std::span<const std::byte> Stream::RecentLaunch::closure() const {
  return std::span(bytes).first(std::min<size_t>(kernel->facts.closure_size, bytes.size()));
}

void Stream::check(candor_status status, const Command& command) {
  if (!status) return;
  Report failure = report(*status);
  // A fault is the doing of earlier work.
  raise(status->kind == CANDOR_ERROR_DEVICE_FAULT ? failure.at(command.where) : command.about(failure));
}

void Stream::record_end(Command& command) {
  if (!command.end_event) check(device.adapter.event_record(native_, command.timed, &command.end_event), command);
}

CommandRef Stream::last() {
  const std::lock_guard lock(mutex_);
  return last_;
}

void Stream::make_pollable(Command& command) {
  const std::lock_guard lock(mutex_);
  if (!has_passed(command.position)) or_fail([&] { record_end(command); });
}

candor_event Stream::event_after(Command& command) {
  const std::lock_guard lock(mutex_);
  record_end(command);
  return command.end_event;
}

/// It is zeroed once. Each kernel leaves the first word zero for the next.
void* Stream::scratch(size_t bytes, const Command& command) {
  if (bytes <= scratch_bytes_) return scratch_;
  bytes = std::max<size_t>(std::bit_ceil(bytes), 1 << 16);
  void* larger = nullptr;
  if (const candor_status status = device.adapter.usm_allocate(device.session(), CANDOR_USM_DEVICE, bytes, &larger))
    raise(command.about(device.allocation_failure(status, bytes, "the partial results of reductions")));
  const auto free = [owner = &device](void* memory) {
    owner->check_release(owner->adapter.usm_free(owner->session(), CANDOR_USM_DEVICE, memory));
  };
  std::unique_ptr<void, decltype(free)> fresh(larger, free);
  zero_scratch(larger, command);
  if (scratch_) // a driver's free may block
    aftermath_.push_back({.position = command.position,
                          .keep_alive = destroyed_on_worker(std::shared_ptr<void>(scratch_, free), nullptr)});
  scratch_bytes_ = bytes;
  return scratch_ = fresh.release();
}

void* Stream::open_print_log(Command& command) {
  if (!print_log_ || print_log_->is_used_up())
    print_log_ = destroyed_on_worker(std::make_shared<PrintLog>(device), nullptr);
  Aftermath& entry = aftermath_.emplace_back(
      Aftermath{.position = command.position, .kernel = command.launch.kernel, .where = command.where});
  entry.print_launch = print_log_->open(native_);
  entry.print_log = print_log_;
  text_until_.store(command.position, std::memory_order_relaxed);
  return entry.print_launch;
}

const void* Stream::open_record(Command& command) {
  const Launch& launch = command.launch;
  void* print_log = launch.binary->lowered.prints ? open_print_log(command) : nullptr;
  const void* checked = command.checked ? command.checked->start(command, native_, print_log) : nullptr;
  if (checked || (!print_log && launch.binary->lowered.traps.empty())) return checked;
  const detail::triple& global = launch.request.global;
  aftermath_.push_back(
      {command.position, nullptr, launch.kernel, launch.binary, command.where, {global[2], global[1], global[0]}});
  return aftermath_.back().trap = traps_.take(native_, print_log);
}

void Stream::launch(Command& command) {
  Launch& launch = command.launch;
  std::byte* arguments = command.payload.data();
  if (launch.request.scratch_bytes != 0) [[unlikely]] {
    const void* memory = scratch(launch.request.scratch_bytes, command);
    std::memcpy(arguments + abi::closure_offset, static_cast<const void*>(&memory), sizeof memory);
  }
  const void* record = nullptr;
  if (const Lowered& lowered = launch.binary->lowered; command.checked || lowered.prints || !lowered.traps.empty())
      [[unlikely]] {
    record = open_record(command);
    std::memcpy(arguments + offsetof(abi::LaunchHeader, trap), static_cast<const void*>(&record), sizeof record);
  }
  const candor_status status = device.adapter.launch(native_, &launch.native);
  if (status && status->kind == CANDOR_ERROR_INVALID) raise(command.about(report_of(*status, "", Code::bad_argument)));
  check(status, command);
  if (record) [[unlikely]]
    or_fail([&] {
      if (command.checked) command.checked->after_launch(native_);
      if (launch.request.scratch_bytes != 0) zero_scratch(scratch_, command); // a work-item that stops does not
      if (launch.binary->lowered.prints) watch(command);
    });
  if (!device.is_builtin_cpu()) remember(command);
}

void Stream::remember(const Command& command) {
  RecentLaunch& recent = recent_[launches_++ % recent_.size()];
  recent.position = command.position;
  recent.kernel = command.launch.kernel;
  recent.where = command.where;
  recent.has_atomics = command.launch.binary->lowered.has_atomics;
  std::copy_n(command.payload.begin() + abi::closure_offset, recent.closure().size(), recent.bytes.begin());
}

void Stream::zero_scratch(void* memory, const Command& command) {
  const uint64_t zero = 0;
  check(device.adapter.fill(native_, {nullptr, reinterpret_cast<uintptr_t>(memory)}, &zero, sizeof zero, 1), command);
}

void Stream::keep_until_finished(Command& command) {
  if (command.keep_alive) aftermath_.push_back({.position = command.position, .keep_alive = command.keep_alive});
  for (const std::shared_ptr<TextStream>& text : command.text_streams) {
    aftermath_.push_back({.position = command.position, .text = text});
    text->start(native_);
    text_until_.store(command.position, std::memory_order_relaxed);
  }
  command.keep_alive.reset();
  command.text_streams.clear();
}

/// A wait for the command does not ask the dependency's stream, and has to print its text all the same.
void Stream::follow_text_of(const CommandRef& dependency, const Command& command) {
  const Stream& other = *dependency->stream;
  if (other.has_passed(other.text_until_.load(std::memory_order_relaxed))) return;
  earlier_text_.push_back({command.position, dependency});
  text_until_.store(command.position, std::memory_order_relaxed);
}

/// Has the poller notice the command's end, in case that the program does not wait for it.
void Stream::watch(Command& command) {
  record_end(command);
  watched_.emplace_back(&command);
  request_polling();
}

void Stream::run(Command& command) {
  const candor_adapter& adapter = device.adapter;
  if (command.action == Command::Action::launch) [[likely]]
    return launch(command);
  if (command.checked) command.checked->start(command, native_);
  for (const NativeRef& event : command.native_events) {
    only_watches_ = true;
    aftermath_.push_back({.position = command.position, .keep_alive = event});
    check(adapter.interop->await_native(native_, event->handle), command);
  }
  for (const candor_copy& region : command.regions) {
    if (command.action == Command::Action::copy) check(adapter.copy(native_, &region), command);
    if (command.action == Command::Action::prefetch)
      check(adapter.prefetch(native_, reinterpret_cast<const void*>(region.to.offset), region.row_bytes), command);
    if (command.action != Command::Action::fill) continue;
    const std::vector<std::byte>& pattern = command.payload;
    for (uint64_t row = 0; row < region.rows; ++row)
      check(adapter.fill(native_, {region.to.memory, region.to.offset + row * region.to_pitch}, pattern.data(),
                         pattern.size(), region.row_bytes / pattern.size()),
            command);
  }
}

[[gnu::hot]] void Stream::issue(Command& command) {
  const auto is_elsewhere = [&](const CommandRef& other) {
    return other->stream != this && !other->is_known_complete();
  };
  // First, since two streams' locks are never held together.
  for (const CommandRef& dependency : command.dependencies)
    if (is_elsewhere(dependency)) dependency->stream->event_after(*dependency);

  CommandRef previous(&command);
  command.publish();
  {
    const std::lock_guard lock(mutex_);
    if (last_ && last_->has_event() && !has_passed(last_->position)) [[unlikely]]
      record_end(*last_);
    previous.swap(last_);
    const double before = has_passed(end()) ? 0 : work_.load(std::memory_order_relaxed);
    work_.store(std::ranges::any_of(command.dependencies, is_elsewhere) ? HUGE_VAL : before + work_of(command),
                std::memory_order_relaxed);
    command.stream = this;
    command.position = end() + 1;
    epoch_.store(current_epoch.load(std::memory_order_relaxed), std::memory_order_relaxed);
    // Waiters read `end_` before they ask the driver, so it moves only when the driver has the command.
    const std::unique_ptr<Stream,
                          decltype([](Stream* self) { self->end_.store(self->end() + 1, std::memory_order_release); })>
        advance(this);
    for (const CommandRef& dependency : command.dependencies) {
      if (!is_elsewhere(dependency)) continue;
      check(device.adapter.await_event(native_, dependency->end_event), command);
      follow_text_of(dependency, command);
    }
    if (command.profiled || (command.trace_id && kind_ == Kind::timed)) [[unlikely]] {
      command.timed = true;
      check(device.adapter.event_record(native_, true, &command.start_event), command);
    }
    const bool owns_objects = command.keep_alive || !command.text_streams.empty();
    if (command.checked) [[unlikely]]
      aftermath_.push_back({.position = command.position, .checked = command.checked});
    if (owns_objects) [[unlikely]]
      keep_until_finished(command);
    run(command);
    if (owns_objects) [[unlikely]]
      or_fail([&] { watch(command); });
    if (command.timed) [[unlikely]]
      or_fail([&] { record_end(command); });
    if (command.trace_id) [[unlikely]]
      or_fail([&] {
        command.times[1] = now_in_nanoseconds();
        aftermath_.push_back({.position = command.position, .traced = CommandRef(&command)});
      });
    if (aftermath_.size() < backlog_step || command.position % backlog_step != 0) [[likely]]
      return;
  }
  keep_backlog_short(command);
}

/// The queue's lock guards the checkpoint.
void Stream::keep_backlog_short(Command& newest) {
  if (checkpoint_ && !poll(*checkpoint_)) return;
  const std::lock_guard lock(mutex_);
  or_fail([&] { record_end(newest); });
  checkpoint_ = CommandRef(&newest);
}

} // namespace candor::runtime
