#include "runtime/stream.hpp"

#include "diagnostic/log.hpp"
#include "runtime/checks/command.hpp"
#include "runtime/checks/mode.hpp"
#include "runtime/kernel.hpp"
#include "runtime/storage.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace candor::runtime {
namespace {

struct Pool {
  std::mutex mutex;
  std::vector<Stream*> streams;
};

/// A program that never waits has its stream polled after so many commands that leave something to clear up.
constexpr size_t backlog_step = 256;

bool is_repeated(const Report& failure) { return !failure.diagnostic().fact("repeated").empty(); }

/// In instructions. Only a CPU kernel without loops has a known cost.
double work_of(const Command& command) {
  if (!command.device->runs_in_loops()) return HUGE_VAL;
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

Stream::Stream(Device& device, Kind kind) : device(device), kind_(kind), traps_(device) {
  if (kind != Kind::adopted)
    device.check(device.adapter.stream_create(device.session(), kind == Kind::timed, &native_));
}

Stream& Stream::acquire(Device& device, bool timed, std::shared_ptr<ErrorSink> errors) {
  return take(device, timed ? Kind::timed : Kind::plain, std::move(errors));
}

Stream& Stream::adopt(NativeRef users, candor_stream adopted, std::shared_ptr<ErrorSink> errors) {
  Stream& stream = take(users->device, Kind::adopted, std::move(errors));
  stream.native_ = adopted;
  stream.users_ = std::move(users);
  return stream;
}

std::pair<candor_object, candor_native> Stream::native() const {
  if (users_) return {users_->kind, users_->handle};
  candor_native handle = 0;
  device.check(device.adapter.interop->native_of(CANDOR_OBJECT_STREAM, native_, &handle));
  return {CANDOR_OBJECT_STREAM, handle};
}

Stream& Stream::take(Device& device, Kind kind, std::shared_ptr<ErrorSink> errors) {
  Pool& pool = immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  Stream* found = nullptr;
  for (Stream* stream : pool.streams)
    if (!found && !stream->in_use_ && &stream->device == &device && stream->kind_ == kind && stream->is_idle())
      found = stream;
  pool.streams.reserve(pool.streams.size() + 1);
  if (!found) found = pool.streams.emplace_back(new Stream(device, kind));
  found->in_use_ = true;
  found->only_watches_ = false;
  const std::lock_guard own_lock(found->mutex_);
  found->errors_.swap(errors);
  return *found;
}

void Stream::release() {
  if (users_) wait_until_idle();
  users_.reset();
  const bool idle = is_idle();
  CommandRef last;
  CommandRef checkpoint;
  std::shared_ptr<ErrorSink> errors;
  {
    const std::lock_guard lock(mutex_);
    std::swap(last, last_);
    std::swap(checkpoint, checkpoint_);
    if (idle) errors.swap(errors_);
  }
  const std::lock_guard lock(immortal<Pool>().mutex);
  in_use_ = false;
}

void Stream::drain_all() {
  Pool& pool = immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  for (Stream* stream : pool.streams) {
    if (!stream->only_watches_) stream->wait_until_idle();
    const std::lock_guard own_lock(stream->mutex_);
    if (!stream->in_use_) stream->errors_.reset();
    if (stream->sink() != stream->errors_.get()) stream->last_ = {};
  }
}

void Stream::outlast(const Library& library) {
  Pool& pool = immortal<Pool>();
  const std::lock_guard lock(pool.mutex);
  for (Stream* stream : pool.streams) {
    const std::lock_guard own_lock(stream->mutex_);
    for (Aftermath& each : stream->aftermath_) library.move_out(each.where);
    for (RecentLaunch& each : stream->recent_) library.move_out(each.where);
    if (stream->last_) library.move_out(stream->last_->where);
  }
}

std::span<const std::byte> Stream::RecentLaunch::closure() const {
  return std::span(bytes).first(std::min<size_t>(kernel->facts.closure_size, bytes.size()));
}

Report Stream::report(const candor_error& error) const {
  Report failure = device.report(error);
  if (error.kind != CANDOR_ERROR_DEVICE_FAULT || is_repeated(failure)) return failure;
  std::vector<RecentLaunch> suspects;
  for (size_t i = launches_ - std::min(launches_, recent_.size()); i < launches_; ++i)
    if (!has_passed(recent_[i % recent_.size()].position)) suspects.push_back(recent_[i % recent_.size()]);
  if (suspects.size() == 1)
    failure.kernel(suspects[0].kernel->facts.name).at(suspects[0].where);
  else
    for (const RecentLaunch& suspect : suspects)
      failure.note("in flight", "{}, submitted at {}", suspect.kernel->facts.name, candor::describe(suspect.where));
  for (size_t i = 0; i < suspects.size(); ++i) {
    const RecentLaunch& suspect = suspects[i];
    const auto is_same = [&](const RecentLaunch& other) {
      return other.kernel == suspect.kernel && std::ranges::equal(other.closure(), suspect.closure());
    };
    if (std::ranges::none_of(std::span(suspects).first(i), is_same))
      name_suspects(failure, *suspect.kernel, suspect.closure(), device, suspect.has_atomics);
  }
  failure.fix("{}", checking() ? "look at kernels that are not checked, such as native ones"
                               : "run with CANDOR_CHECK=1 to get the line, the variable and the index");
  device.remember_fault(failure.diagnostic());
  return failure;
}

void Stream::check(candor_status status, const Command& command) {
  if (!status) return;
  Report failure = report(*status);
  // A fault is the doing of earlier work.
  raise(status->kind == CANDOR_ERROR_DEVICE_FAULT ? failure.at(command.where) : command.about(failure));
}

/// The runtime's own copies run on one queue for all, and each is for someone else.
ErrorSink* Stream::sink() const {
  return (last_ && last_->action_name == buffer_copy_action ? last_->errors : errors_).get();
}

void Stream::fail(const Report& failure) {
  if (sink())
    sink()->add(std::make_exception_ptr(sycl::exception(failure.diagnostic())),
                is_repeated(failure) ? ErrorSink::Origin::repeated_fault : ErrorSink::Origin::device);
  else if (!is_repeated(failure))
    log::unthrowable(failure.diagnostic().text());
}

template <class Action> void Stream::or_fail(const Action& action) noexcept {
  try {
    action();
  } catch (...) {
    const std::exception_ptr error = explained([&](Report& report) { device.about(report); });
    sink() ? sink()->add(error, ErrorSink::Origin::device) : print_unthrowable("", error);
  }
}

void Stream::record_end(Command& command) {
  if (!command.end_event) check(device.adapter.event_record(native_, command.timed, &command.end_event), command);
}

CommandRef Stream::last() {
  const std::lock_guard lock(mutex_);
  return last_;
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
  if (scratch_) aftermath_.push_back({.position = command.position, .keep_alive = {scratch_, free}});
  scratch_bytes_ = bytes;
  return scratch_ = fresh.release();
}

const void* Stream::open_record(Command& command) {
  const Launch& launch = command.launch;
  void* print_log = launch.binary->lowered.prints ? printed_.open(device) : nullptr;
  const void* checked = command.checked ? command.checked->start(command, native_, print_log) : nullptr;
  if (checked || (!print_log && launch.binary->lowered.traps.empty())) return checked;
  const detail::triple& global = launch.request.global;
  aftermath_.push_back(
      {command.position, nullptr, launch.kernel, launch.binary, command.where, {global[2], global[1], global[0]}});
  return aftermath_.back().trap = traps_.take(print_log);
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
    });
  if (!device.runs_in_loops()) remember(command);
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

void Stream::run(Command& command) {
  const candor_adapter& adapter = device.adapter;
  if (command.keep_alive) [[unlikely]]
    aftermath_.push_back({.position = command.position, .keep_alive = std::move(command.keep_alive)});
  if (command.checked) [[unlikely]]
    aftermath_.push_back({.position = command.position, .checked = command.checked});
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
    // Waiters read `end_` before they ask the driver, so it moves only when the driver has the command.
    const std::unique_ptr<Stream,
                          decltype([](Stream* self) { self->end_.store(self->end() + 1, std::memory_order_release); })>
        advance(this);
    for (const CommandRef& dependency : command.dependencies)
      if (is_elsewhere(dependency)) check(device.adapter.await_event(native_, dependency->end_event), command);
    if (command.profiled || (command.trace_id && kind_ == Kind::timed)) [[unlikely]] {
      command.timed = true;
      check(device.adapter.event_record(native_, true, &command.start_event), command);
    }
    run(command);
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

void Stream::conclude(const Aftermath& done, bool has_run) {
  if (done.checked)
    for (const Report& mistake : done.checked->finish(has_run)) fail(mistake);
  if (done.trap && has_run && done.trap->count != 0)
    fail(describe_trap(*done.trap, *done.kernel, *done.binary, done.where, done.global));
  if (!done.traced || !has_run) return;
  const Command& command = *done.traced;
  const bool is_timed = command.timed && command.end_event;
  track_.add(command, is_timed ? read_times(command) : std::array{command.times[1], now_in_nanoseconds()}, is_timed);
}

void Stream::reached(uint64_t position, candor_status status) noexcept {
  std::unique_lock lock(mutex_);
  const bool has_failed = status != nullptr;
  if (has_failed && !has_passed(position)) {
    const bool is_fault = status->kind == CANDOR_ERROR_DEVICE_FAULT;
    or_fail([&] { fail(report(*status)); });
    lock.unlock();
    if (!is_fault) device.adapter.stream_wait(native_); // only the call has failed, so the work may still be running
    lock.lock();
  }
  if (position == end()) or_fail([&] { printed_.print(); });
  while (!aftermath_.empty() && aftermath_.front().position <= position) {
    Aftermath done = std::move(aftermath_.front());
    aftermath_.pop_front();
    or_fail([&] { conclude(done, !has_failed); });
    if (done.trap) traps_.give_back(done.trap);
    if (!done.keep_alive) continue;
    lock.unlock(); // its deleter may be the user's
    done.keep_alive.reset();
    lock.lock();
  }
  tsan::release(&passed_);
  if (!has_passed(position)) passed_.store(position, std::memory_order_release);
}

/// Null only for the stream's last command.
candor_event Stream::end_event_of(const Command& command) {
  const std::lock_guard lock(mutex_);
  return command.end_event;
}

void Stream::wait(const Command& command) {
  if (has_passed(command.position)) return;
  candor_event event = end_event_of(command);
  event ? reached(command.position, device.adapter.event_wait(event)) : wait_until_idle();
}

void Stream::wait_until_idle() {
  if (const uint64_t position = end(); !has_passed(position)) reached(position, device.adapter.stream_wait(native_));
}

void Stream::wait_for_users_work() {
  const uint64_t position = end();
  const candor_status status = device.adapter.stream_wait(native_);
  if (!status || !has_passed(position)) return reached(position, status);
  const std::lock_guard lock(mutex_);
  or_fail([&] { fail(device.report(*status).note("cause", "work that was put on the queue's native stream")); });
}

bool Stream::poll(const Command& command) {
  if (has_passed(command.position)) return true;
  candor_event event = end_event_of(command);
  if (!event) return is_idle();
  int done = 0;
  const candor_status status = device.adapter.event_is_done(event, &done);
  if (status || done) reached(command.position, status);
  return status || done;
}

bool Stream::is_idle() {
  const uint64_t position = end();
  if (has_passed(position)) return true;
  int idle = 0;
  const candor_status status = device.adapter.stream_is_idle(native_, &idle);
  if (status || idle) reached(position, status);
  return status || idle;
}

std::array<uint64_t, 2> Stream::times_of(const Command& command) {
  const std::lock_guard lock(mutex_);
  if (!command.end_event) raise(device.about(Report(Code::no_profiling, "the command failed, so it has no times")));
  return read_times(command);
}

std::array<uint64_t, 2> Stream::read_times(const Command& command) {
  uint64_t start = 0;
  uint64_t end = 0;
  device.check(device.adapter.event_times(command.start_event, command.end_event, &start, &end));
  // The device's clock is tied to the host's only within some microseconds.
  const uint64_t shift = command.times[0] - std::min(start, command.times[0]);
  return {start + shift, end + shift};
}

} // namespace candor::runtime
