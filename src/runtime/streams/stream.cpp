// Waits for a stream's commands, and reports how they ended.
#include "runtime/streams/stream.hpp"

#include "runtime/base/check_mode.hpp"
#include "runtime/memory/pointers.hpp"
#include "runtime/streams/native_graph.hpp"
#include "runtime/streams/text_log.hpp"

#include <algorithm>
#include <malloc.h>
#include <set>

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
    if (stream->device.aborts_on_fault() && stream->add_launches_in_flight(report))
      reports.push_back(std::move(report));
  }
  return reports;
}

/// Returns the latest unfinished launches, and each kernel of the unfinished native graphs once.
std::vector<Stream::RecentLaunch> Stream::launches_in_flight() const {
  std::vector<RecentLaunch> suspects;
  std::set<const NativeGraph*> graphs;
  for (const Completion& pending : completions_) {
    if (!pending.graph || !graphs.insert(pending.graph.get()).second) continue;
    for (const NativeGraph::Part& part : pending.graph->parts())
      if (const Launch* launch = part.node->operation().as<Launch>())
        suspects.emplace_back().set(pending.position, part.node->operation(), launch->native);
  }
  for (size_t i = launch_count_ - std::min(launch_count_, recent_.size()); i < launch_count_; ++i)
    if (!has_passed(recent_[i % recent_.size()].position)) suspects.push_back(recent_[i % recent_.size()]);
  return suspects;
}

/// Names the kernels that may have caused a fault. Returns false if there are none.
bool Stream::add_launches_in_flight(Report& failure) const {
  const std::vector<RecentLaunch> suspects = launches_in_flight();
  const size_t listed = std::min(suspects.size(), recent_.size());
  if (suspects.size() == 1)
    failure.kernel(suspects[0].kernel->facts.name).at(suspects[0].where);
  else
    for (const RecentLaunch& suspect : std::span(suspects).first(listed))
      failure.note("in flight", "{}, submitted at {}", suspect.kernel->facts.name, candor::describe(suspect.where));
  if (listed < suspects.size()) failure.note("in flight", "and {} more kernels", suspects.size() - listed);
  for (size_t i = 0; i < suspects.size(); ++i) {
    const RecentLaunch& suspect = suspects[i];
    const auto is_same = [&](const RecentLaunch& other) {
      return other.kernel == suspect.kernel && std::ranges::equal(other.closure(), suspect.closure());
    };
    if (std::ranges::none_of(std::span(suspects).first(i), is_same) &&
        note_bad_captures(failure, suspect.kernel->facts, suspect.closure(), device, suspect.has_atomics) &&
        suspects.size() > 1 && suspect.where.graph_node != 0)
      failure.note("captured at", "{}", candor::describe(suspect.where));
  }
  if (!device.supports_checked_kernels())
    failure.fix("run on the CPU with ONEAPI_DEVICE_SELECTOR='cpu:*' CANDOR_CHECK=1 to get the line, the variable and "
                "the index");
  else if (checking())
    failure.fix("look at kernels that are not checked, such as native ones");
  else
    failure.fix("run with CANDOR_CHECK=1 to get the line, the variable and the index");
  return !suspects.empty();
}

/// The streams that copy buffers serve all queues, so there each failure goes to the queue that has needed the copy.
ErrorSink* Stream::sink() const {
  return (last_ && last_->operation().is<BufferCopy>() ? last_->errors : errors_).get();
}

void Stream::fail(const Report& failure) {
  if (sink())
    sink()->add(std::make_exception_ptr(sycl::exception(with_fix(failure))),
                is_repeated(failure) ? ErrorSink::Origin::repeated_fault : ErrorSink::Origin::device);
  else if (!is_repeated(failure))
    print_lost_failure("", std::make_exception_ptr(sycl::exception(with_fix(failure))));
}

void Stream::finalize(const Completion& done, bool has_run) {
  if (done.print_log)
    if (std::optional<Report> loss = done.print_log->close(done.print_launch))
      fail(loss->kernel(done.kernel->facts.name).at(done.where));
  if (done.text) done.text->print();
  if (done.observed)
    done.observed->observer->completed(*done.observed, has_run, [&](const Report& mistake) { fail(mistake); });
  if (done.trap && has_run && traps_.has_stopped(*done.trap))
    fail(describe_trap(*done.trap, *done.kernel, *done.binary, done.where, done.global));
}

/// Prints the text of other streams' commands that this stream has waited for, and that have therefore finished.
void Stream::print_earlier_text(uint64_t position, std::unique_lock<LightMutex>& lock) noexcept {
  while (!earlier_text_.empty() && earlier_text_.front().position <= position) {
    const NodeRef earlier = earlier_text_.front().node;
    lock.unlock();
    earlier->stream->poll(*earlier);
    lock.lock();
    if (!earlier_text_.empty() && earlier_text_.front().node.get() == earlier.get()) earlier_text_.pop_front();
  }
}

/// Finalizes the commands up to `position`. `status` is the result of the driver's call that has waited for them.
void Stream::retire_up_to(uint64_t position, candor_status status) noexcept {
  const LockedSection section;
  std::unique_lock lock(mutex_);
  const bool has_failed = status != nullptr;
  const bool is_fault = has_failed && status->kind == CANDOR_ERROR_DEVICE_FAULT;
  // If another thread was here first, it has reported a fault. But it cannot know of a failure of this thread's call.
  if (is_fault ? !has_passed(position) : has_failed) {
    or_fail([&] { fail(report(*status)); });
    lock.unlock();
    // If only the call has failed, the work may still be running.
    if (!is_fault) device.adapter.stream_wait(native_);
    lock.lock();
  }
  print_earlier_text(position, lock);
  longest_backlog_ = std::max(longest_backlog_, completions_.size());
  for (; !completions_.empty() && completions_.front().position <= position; completions_.pop_front()) {
    const Completion& done = completions_.front();
    or_fail([&] { finalize(done, !has_failed); });
    if (done.trap) traps_.give_back(done.trap);
  }
  // The deque's blocks are small, so `malloc` would keep the memory of a long backlog.
  constexpr size_t long_backlog = 1 << 14;
  if (completions_.empty() && std::exchange(longest_backlog_, 0) >= long_backlog) malloc_trim(0);
  while (!watched_.empty() && watched_.front()->position <= position) watched_.pop_front();
  tsan::release(&passed_);
  if (!has_passed(position)) passed_.store(position, std::memory_order_release);
}

/// Returns null only for the stream's last command.
candor_event Stream::end_event_of(const Node& node) {
  const std::lock_guard lock(mutex_);
  return node.end_event;
}

void Stream::wait(const Node& node) {
  if (has_passed(node.position)) return;
  if (candor_event event = end_event_of(node))
    retire_up_to(node.position, device.adapter.event_wait(event));
  else
    wait_until_idle();
}

void Stream::wait_until_idle() {
  if (const uint64_t position = end(); !has_passed(position))
    retire_up_to(position, device.adapter.stream_wait(native_));
}

void Stream::wait_for_users_work() {
  const uint64_t position = end();
  const candor_status status = device.adapter.stream_wait(native_);
  if (!status || !has_passed(position)) return retire_up_to(position, status);
  const std::lock_guard lock(mutex_);
  or_fail([&] { fail(device.report(*status).note("cause", "work that was put on the queue's native stream")); });
}

bool Stream::poll(const Node& node) {
  if (has_passed(node.position)) return true;
  candor_event event = end_event_of(node);
  if (!event) return is_idle();
  int done = 0;
  const candor_status status = device.adapter.event_is_done(event, &done);
  if (status || done) retire_up_to(node.position, status);
  return status || done;
}

bool Stream::is_idle() {
  const uint64_t position = end();
  if (has_passed(position)) return true;
  int idle = 0;
  const candor_status status = device.adapter.stream_is_idle(native_, &idle);
  if (status || idle) retire_up_to(position, status);
  return status || idle;
}

std::array<uint64_t, 2> Stream::times_of(const Node& node) {
  const std::lock_guard lock(mutex_);
  if (!node.end_event)
    raise(device.about(Report(Code::no_profiling, "the command failed, so it has no times")
                           .fix("call wait_and_throw first, to get that failure")));
  return device_times(node);
}

std::array<uint64_t, 2> device_times(const Node& node) {
  const Device& device = node.stream->device;
  uint64_t start = 0;
  uint64_t end = 0;
  device.check(device.adapter.event_times(node.start_event, node.end_event, &start, &end));
  // The device's clock agrees with the host's only to some microseconds, and no command starts before its submission.
  const uint64_t submitted = node.host_times[Node::submitted];
  const uint64_t shift = submitted - std::min(start, submitted);
  return {start + shift, end + shift};
}

} // namespace candor::runtime
