// Waits for a stream's commands, and reports how they ended.
#include "runtime/stream.hpp"

#include "runtime/checks/command.hpp"
#include "runtime/checks/mode.hpp"
#include "runtime/driver_aborts.hpp"
#include "runtime/kernel.hpp"
#include "runtime/storage.hpp"
#include "runtime/text_stream.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

bool is_repeated(const Report& failure) { return !failure.diagnostic().fact("repeated").empty(); }

} // namespace

Report Stream::report(const candor_error& error) const {
  Report failure = device.report(error);
  if (error.kind != CANDOR_ERROR_DEVICE_FAULT || is_repeated(failure)) return failure;
  add_launches_in_flight(failure);
  device.remember_fault(failure.diagnostic());
  return failure;
}

std::vector<Report> Stream::report_all_in_flight() {
  std::vector<Report> reports;
  for (const Stream* stream = first(); stream; stream = stream->next_) {
    Report report = stream->device.about(
        Report(Code::device_fault, "the driver aborts the process, as it does when a kernel makes a bad access"));
    if (driver_may_abort(stream->device) && stream->add_launches_in_flight(report))
      reports.push_back(std::move(report));
  }
  return reports;
}

bool Stream::add_launches_in_flight(Report& failure) const {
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
  failure.fix("{}", !can_check_kernels_of(device) ? "run on the CPU with ONEAPI_DEVICE_SELECTOR='cpu:*' CANDOR_CHECK=1 "
                                                    "to get the line, the variable and the index"
                    : checking() ? "look at kernels that are not checked, such as native ones"
                                 : "run with CANDOR_CHECK=1 to get the line, the variable and the index");
  return !suspects.empty();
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
    print_lost_failure("", std::make_exception_ptr(sycl::exception(failure.diagnostic())));
}

void Stream::conclude(const Aftermath& done, bool has_run) {
  if (done.print_log)
    if (std::optional<Report> loss = done.print_log->close(done.print_launch))
      fail(loss->kernel(done.kernel->facts.name).at(done.where));
  if (done.text) done.text->print();
  if (done.checked)
    for (const Report& mistake : done.checked->finish(has_run)) fail(mistake);
  if (done.trap && has_run && traps_.has_stopped(*done.trap))
    fail(describe_trap(*done.trap, *done.kernel, *done.binary, done.where, done.global));
  if (!done.traced || !has_run) return;
  const Command& command = *done.traced;
  const bool is_timed = command.timed && command.end_event;
  track_.add(command, is_timed ? read_times(command) : std::array{command.times[1], now_in_nanoseconds()}, is_timed);
}

/// Those commands have finished, since this stream has waited for them.
void Stream::print_earlier_text(uint64_t position, std::unique_lock<LightMutex>& lock) noexcept {
  while (!earlier_text_.empty() && earlier_text_.front().position <= position) {
    const CommandRef earlier = earlier_text_.front().command;
    lock.unlock(); // two streams' locks are never held together
    earlier->stream->poll(*earlier);
    lock.lock();
    if (!earlier_text_.empty() && earlier_text_.front().command.get() == earlier.get()) earlier_text_.pop_front();
  }
}

void Stream::reached(uint64_t position, candor_status status) noexcept {
  const LockedSection section;
  std::unique_lock lock(mutex_);
  const bool has_failed = status != nullptr;
  const bool is_fault = has_failed && status->kind == CANDOR_ERROR_DEVICE_FAULT;
  // Another thread may have got here first. It has then told of a fault, but cannot know that this call has failed.
  if (is_fault ? !has_passed(position) : has_failed) {
    or_fail([&] { fail(report(*status)); });
    lock.unlock();
    if (!is_fault) device.adapter.stream_wait(native_); // only the call has failed, so the work may still be running
    lock.lock();
  }
  print_earlier_text(position, lock);
  for (; !aftermath_.empty() && aftermath_.front().position <= position; aftermath_.pop_front()) {
    const Aftermath& done = aftermath_.front();
    or_fail([&] { conclude(done, !has_failed); });
    if (done.trap) traps_.give_back(done.trap);
  }
  while (!watched_.empty() && watched_.front()->position <= position) watched_.pop_front();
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
