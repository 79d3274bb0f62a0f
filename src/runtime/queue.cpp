#include "runtime/queue.hpp"

#include "runtime/checks/command.hpp"
#include "runtime/deferred_free.hpp"
#include "runtime/libraries.hpp"
#include "runtime/own_accessor.hpp"
#include "runtime/own_task.hpp"
#include "runtime/process.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/trace.hpp"

#include <algorithm>

namespace candor::runtime {

Queue::Queue(Device& device, std::shared_ptr<Context> owner, const sycl::async_handler& handler,
             const sycl::property_list& properties, bool is_users)
    : device(device), context(std::move(owner)), properties(properties),
      errors(destroyed_outside_locks(std::make_shared<ErrorSink>(handler ? handler : context->handler))),
      is_profiled(properties.has_property<sycl::property::queue::enable_profiling>()), is_traced(trace::is_on()),
      is_users_(is_users), in_order_(properties.has_property<sycl::property::queue::in_order>()) {
  users_queues_ += is_users_;
}

Queue::~Queue() {
  users_queues_ -= is_users_;
  if (is_forked()) return;
  for (Stream* stream : streams()) stream->release();
  errors->deliver_last();
}

[[gnu::hot]] Stream& Queue::choose_stream(const Command& command) {
  const std::span<Stream* const> own = streams();
  const size_t limit = in_order_ || shared_.load(std::memory_order_relaxed)
                           ? 1
                           : std::min<size_t>(max_streams, device.info.concurrent_streams);
  if (limit == 1 && !own.empty()) [[likely]]
    return *own[0];
  // Following a dependency on its own stream needs no event.
  for (const CommandRef& dependency : command.dependencies)
    if (std::ranges::find(own, dependency->stream) != own.end() && dependency->position == dependency->stream->end())
      return *dependency->stream;
  for (Stream* stream : own)
    if (stream->has_passed(stream->end())) return *stream;
  return own.size() == limit ? *own[next_stream_++ % limit] : add_stream(command.where);
}

Stream& Queue::add_stream(source_location where) {
  const bool timed = is_profiled || (is_traced && device.has(CANDOR_FEATURE_PROFILING));
  Stream& fresh = called_at(where, [&]() -> Stream& { return Stream::acquire(device, timed, errors); });
  streams_[stream_count_] = &fresh;
  tsan::release(this);
  stream_count_.fetch_add(1, std::memory_order_release);
  return fresh;
}

Stream& Queue::share_stream() {
  const LockedSection section;
  const std::lock_guard lock(mutex_);
  shared_ = true;
  return streams().empty() ? add_stream({}) : *streams_[0];
}

void Queue::adopt_stream(NativeRef users, candor_stream adopted) {
  streams_[0] = &Stream::adopt(std::move(users), adopted, errors);
  stream_count_ = 1;
  shared_ = true;
}

[[gnu::hot]] bool Queue::issue_unless_blocking(Command& command) {
  for (const CommandRef& dependency : command.dependencies) {
    if (dependency->is_held()) return false;
    const bool stream_can_wait =
        !command.may_block && dependency->stream && dependency->stream->device.shares_events_with(device);
    if (!stream_can_wait && !dependency->is_complete()) return false;
  }
  Stream& stream = choose_stream(command);
  if (command.may_block && !stream.is_idle()) [[unlikely]]
    return false;
  stream.issue(command);
  return true;
}

bool Queue::try_issue(Command& command) {
  const std::lock_guard lock(mutex_);
  return issue_unless_blocking(command);
}

void Queue::issue_when_idle(Command& command) {
  const LockedSection section;
  std::unique_lock lock(mutex_);
  Stream& stream = choose_stream(command);
  if (command.may_block) {
    lock.unlock();
    stream.wait_until_idle();
    lock.lock();
  }
  stream.issue(command);
}

void Queue::remember_held(Command& command) {
  while (!held_.empty() && !held_.front()->is_held()) held_.pop_front();
  held_.emplace_back(&command);
}

void Queue::order_after_earlier(Command& command) {
  // What is already in this queue's one stream needs no mention.
  if (last_ && (!in_order_ || last_->is_held() || command.runs_on_host())) command.dependencies.push_back(last_);
  if (!command.runs_on_host()) [[likely]]
    return;
  if (in_order_ && !last_ && !streams().empty())
    if (CommandRef last = streams_[0]->last()) command.dependencies.push_back(std::move(last));
  if (command.action_name == barrier_action)
    command.dependencies.insert(command.dependencies.end(), held_.begin(), held_.end());
}

void Queue::order_before_later(Command& command) noexcept {
  if (in_order_ || command.action_name == barrier_action) last_ = CommandRef(&command);
}

/// Nobody else knows of the command yet, so the scheduler need not hear of it.
bool Queue::issue_at_once(Command& command) {
  try {
    if (!issue_unless_blocking(command)) return false;
  } catch (...) {
    command.settle(); // it may be a stream's last
    throw;
  }
  command.dependencies.clear();
  command.queue.reset();
  command.settle();
  if (in_order_ && !command.checked) [[likely]]
    last_ = {};
  else
    order_before_later(command);
  return true;
}

[[gnu::hot]] void Queue::submit(Command& command) {
  if (command.profiled || command.trace_id) [[unlikely]]
    command.times[0] = now_in_nanoseconds();
  if (command.checked || command.trace_id) [[unlikely]]
    command.where = lasting(command.where);
  const LockedSection section;
  std::unique_lock lock(mutex_);
  order_after_earlier(command);
  const Command* previous = in_order_ ? last_.get() : nullptr;
  const bool has_buffers = !command.requirements.empty();
  if (!has_buffers && command.checked) [[unlikely]]
    command.checked->submit(command, previous);
  if (!has_buffers && !command.runs_on_host() && issue_at_once(command)) return;

  command.submitter = running_task();
  command.publish();
  remember_held(command);
  command.queue = shared_from_this();
  Submission submission(command);
  try {
    if (has_buffers) submission.plan();
    if (has_buffers && command.checked) [[unlikely]]
      command.checked->submit(command, previous);
  } catch (...) {
    order_before_later(command);
    lock.unlock();
    submission.withdraw();
    throw;
  }
  if (!has_buffers || std::ranges::any_of(command.dependencies, &Command::is_held, &CommandRef::get))
    command.where = lasting(command.where);
  order_before_later(command);
  lock.unlock();
  submission.start();
}

void Queue::wait(source_location where) {
  const trace::Span span("wait", "queue::wait", where);
  std::vector<CommandRef> held;
  {
    const std::lock_guard lock(mutex_);
    std::erase_if(held_, [](const CommandRef& command) { return !command->is_held(); });
    held.assign(held_.begin(), held_.end());
  }
  leave_out_own_task(held);
  if (!held.empty()) refuse_wait_for_own_task(held, where);
  for (const CommandRef& command : held) {
    beware_own_accessor(*command, where);
    command->wait_while_held();
  }
  wait_for_streams();
  Cleanup::wait_for(errors.get());
  release_oldest_memory();
}

void Queue::wait_for_streams() noexcept {
  for (Stream* stream : streams()) shared_ ? stream->wait_for_users_work() : stream->wait_until_idle();
}

bool Queue::is_empty() {
  {
    const std::lock_guard lock(mutex_);
    if (std::ranges::any_of(held_, &Command::is_held, &CommandRef::get)) return false;
  }
  return std::ranges::all_of(streams(), &Stream::is_idle);
}

void Queue::poll() {
  for (Stream* stream : streams()) stream->is_idle();
}

} // namespace candor::runtime
