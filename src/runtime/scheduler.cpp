#include "runtime/scheduler.hpp"

#include "runtime/checks/command.hpp"
#include "runtime/host_pool.hpp"
#include "runtime/queue.hpp"
#include "runtime/recovery.hpp"
#include "runtime/storage.hpp"
#include "runtime/trace.hpp"

namespace candor::runtime {
namespace {

/// With the lock held: makes a command wait for the next of its dependencies that is held. False if there is none.
bool await_next(Command& command) {
  for (; command.awaited < command.dependencies.size(); ++command.awaited)
    if (Command& dependency = *command.dependencies[command.awaited]; dependency.is_held()) {
      dependency.waiters.push(CommandRef(&command));
      return true;
    }
  return false;
}

bool hold(Command& command) {
  const std::lock_guard lock(graph_mutex);
  return await_next(command);
}

void report(const Command& command, const std::exception_ptr& error, ErrorSink::Origin origin) noexcept {
  command.errors ? command.errors->add(error, origin) : print_unthrowable("", error);
}

/// In a handler, for a command that Candor or a driver has failed.
void report_and_forgo(Command& command) noexcept {
  report(command, explained([&](Report& failure) { command.about(failure); }), ErrorSink::Origin::device);
  if (command.serves) command.serves->is_void = true;
  forgo(command);
}

/// The command is no longer held.
void settle(Command& command, CommandList& ready) noexcept {
  try {
    if (command.checked && !command.stream) command.checked->finish(false);
  } catch (const std::bad_alloc&) {
    report(command, spare_failure(), ErrorSink::Origin::device);
  }
  command.task.reset();
  command.serves = {};
  command.queue.reset(); // first, so that a thread that has waited for the command holds the last copy of its queue
  {
    const std::lock_guard lock(graph_mutex);
    command.settle();
    command.dependencies.clear();
    while (CommandRef waiter = command.waiters.pop())
      if (!await_next(*waiter)) ready.push(std::move(waiter));
  }
  command.wake_waiters();
}

void run_task(Command& command) {
  Device* const device = command.device;
  if (command.interop && device->adapter.interop && device->adapter.interop->make_current)
    device->check(device->adapter.interop->make_current(device->session()));
  note_writes(command);
  command.times[1] = now_in_nanoseconds();
  try {
    command.run_task(command.task.get(), &command);
  } catch (...) {
    report(command, std::current_exception(), ErrorSink::Origin::host_task);
  }
  // A task that has put work on the native queue is over only when that is.
  if (command.interop && command.interop->stream) command.interop->stream->wait_for_users_work();
  command.interop.reset();
  command.times[2] = now_in_nanoseconds();
  if (command.trace_id) trace::ran_on_this_thread(command);
}

void run_on_worker(Command& command) {
  for (const CommandRef& dependency : command.dependencies) dependency->wait();
  try {
    rescue_contents(command);
    if (command.runs_on_host()) {
      run_task(command);
    } else {
      command.queue->issue_when_idle(command);
      note_writes(command);
    }
  } catch (...) {
    report_and_forgo(command);
  }
  complete(command);
}

/// Returns false if a worker now has the command.
bool dispatch(Command& command) {
  if (command.is_void.load(std::memory_order_relaxed) || is_pointless_copy(command)) return forgo(command), true;
  if (!command.runs_on_host() && has_contents(command) && command.queue->try_issue(command))
    return note_writes(command), true;
  run_on_host_worker([held = CommandRef(&command)] { run_on_worker(*held); });
  return false;
}

/// A loop, not recursion: a chain of held commands may be long.
void send_on(CommandList& ready) noexcept {
  while (const CommandRef command = ready.pop()) {
    try {
      if (!dispatch(*command)) continue;
    } catch (...) {
      report_and_forgo(*command);
    }
    settle(*command, ready);
  }
}

void send_on_when_ready(Command& command) noexcept {
  if (hold(command)) return;
  CommandList ready;
  ready.push(CommandRef(&command));
  send_on(ready);
}

} // namespace

void Submission::plan() {
  const std::lock_guard lock(graph_mutex);
  // All contents are fetched before any is marked as overwritten: two accessors may overlap.
  for (const Requirement& need : command_.requirements) need.storage->fetch(need, command_, copies_);
  for (const Requirement& need : command_.requirements) need.storage->record(need, command_);
}

void Submission::start_copies() noexcept {
  while (const CommandRef copy = copies_.pop()) send_on_when_ready(*copy);
}

void Submission::start() {
  start_copies();
  if (hold(command_)) return;
  try {
    if (!dispatch(command_)) return;
  } catch (...) {
    forgo(command_);
    complete(command_);
    throw;
  }
  complete(command_);
}

void Submission::withdraw() noexcept {
  command_.is_void = true;
  start_copies();
  send_on_when_ready(command_);
}

void complete(Command& command) noexcept {
  CommandList ready;
  settle(command, ready);
  send_on(ready);
}

std::vector<CommandRef> dependencies_of(const Command& command) {
  const std::lock_guard lock(graph_mutex);
  return command.dependencies;
}

} // namespace candor::runtime
