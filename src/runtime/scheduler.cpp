#include "runtime/scheduler.hpp"

#include "diagnostic/log.hpp"
#include "runtime/checks/command.hpp"
#include "runtime/host_pool.hpp"
#include "runtime/queue.hpp"
#include "runtime/storage.hpp"

namespace candor::runtime {
namespace {

using Ready = std::vector<CommandRef>;

std::mutex graph_mutex;

/// Links a command to the dependencies that are held, and returns whether there were any.
bool hold(Command& command) {
  const std::lock_guard lock(graph_mutex);
  command.blockers = 0;
  for (const CommandRef& dependency : command.dependencies) {
    if (!dependency->is_held()) continue;
    dependency->successors.emplace_back(&command);
    ++command.blockers;
  }
  return command.blockers != 0;
}

/// The command is no longer held.
void settle(Command& command, Ready& ready) {
  if (command.checked && !command.stream) command.checked->finish(false);
  command.queue.reset(); // first, so that a thread that has waited for the command holds the last copy of its queue
  {
    const std::lock_guard lock(graph_mutex);
    command.state.store(command.stream ? Command::State::issued : Command::State::complete, std::memory_order_release);
    command.dependencies.clear();
    for (CommandRef& successor : command.successors)
      if (--successor->blockers == 0) ready.push_back(std::move(successor));
    command.successors.clear();
  }
  command.state.notify_all();
}

void report_current_exception(const Command& command) {
  if (command.errors)
    command.errors->add(std::current_exception(),
                        command.runs_on_host() ? ErrorSink::Origin::host_task : ErrorSink::Origin::device);
  else
    log::unthrowable(describe(std::current_exception()));
}

void send_on(Ready ready);

/// A task that has put work on the native queue is over only when that is.
void run_task(Command& command) {
  if (!command.interop) return command.run_task(command.task.get(), &command);
  const std::unique_ptr<Command, decltype([](Command* self) {
                          if (Stream* stream = self->interop->stream) stream->wait_for_users_work();
                          self->interop.reset();
                        })>
      finish(&command);
  Device& device = *command.device;
  if (const candor_interop* interop = device.adapter.interop; interop && interop->make_current)
    device.check(interop->make_current(device.session()));
  command.run_task(command.task.get(), &command);
}

void run_on_worker(Command& command) {
  for (const CommandRef& dependency : command.dependencies) dependency->wait();
  try {
    if (command.runs_on_host()) {
      command.times[1] = now_in_nanoseconds();
      run_task(command);
    } else {
      command.queue->issue_when_idle(command);
    }
  } catch (...) {
    report_current_exception(command);
  }
  if (command.runs_on_host()) command.times[2] = now_in_nanoseconds();
  command.task.reset();
  complete(command);
}

/// Returns whether the driver now has the command; if not, a worker does.
bool dispatch(Command& command) {
  if (!command.runs_on_host() && command.queue->try_issue(command)) return true;
  run_on_host_worker([held = CommandRef(&command)] { run_on_worker(*held); });
  return false;
}

/// A loop, not recursion: a chain of held commands may be long.
void send_on(Ready ready) {
  for (size_t next = 0; next < ready.size(); ++next) {
    const CommandRef command = std::move(ready[next]);
    try {
      if (!dispatch(*command)) continue;
    } catch (...) {
      report_current_exception(*command);
    }
    settle(*command, ready);
  }
}

} // namespace

void Submission::plan() {
  const std::lock_guard lock(graph_mutex);
  // All contents are fetched before any is marked as overwritten: two accessors may overlap.
  for (const Requirement& need : command_.requirements) need.storage->fetch(need, command_, copies_);
  for (const Requirement& need : command_.requirements) need.storage->record(need, command_);
}

void Submission::start_copies() {
  for (const CommandRef& copy : std::exchange(copies_, {}))
    if (!hold(*copy)) send_on({copy});
}

void Submission::start() {
  start_copies();
  if (hold(command_)) return;
  try {
    if (!dispatch(command_)) return;
  } catch (...) {
    complete(command_);
    throw;
  }
  complete(command_);
}

void complete(Command& command) {
  Ready ready;
  settle(command, ready);
  send_on(std::move(ready));
}

std::vector<CommandRef> dependencies_of(const Command& command) {
  const std::lock_guard lock(graph_mutex);
  return command.dependencies;
}

} // namespace candor::runtime
