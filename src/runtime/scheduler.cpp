#include "runtime/scheduler.hpp"

#include "runtime/checks/command.hpp"
#include "runtime/epochs.hpp"
#include "runtime/host_pool.hpp"
#include "runtime/queue.hpp"
#include "runtime/recovery.hpp"
#include "runtime/storage.hpp"
#include "runtime/text_stream.hpp"
#include "runtime/trace.hpp"
#include "runtime/user_mutex.hpp"

#include <unordered_set>

namespace candor::runtime {
namespace {

/// A command that has run, while this thread destroys the user's objects that it owns.
struct Completion {
  Command& command;
  CommandList& ready;
  Completion* outer;
  Cleanup cleanup;
  bool is_early = false; ///< a destructor has waited, so the command is no longer held
};

constinit thread_local Completion* innermost_completion = nullptr;
constinit thread_local Command* task_of_thread = nullptr;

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
  if (!await_next(command)) return false;
  count_held(command);
  return true;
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

/// Marks the command as no longer held, and adds those that were held only by it to `ready`.
void release_waiters(Command& command, CommandList& ready) noexcept {
  {
    const std::lock_guard lock(graph_mutex);
    uncount_held(command);
    command.settle();
    command.dependencies.clear();
    while (CommandRef waiter = command.waiters.pop())
      if (!await_next(*waiter)) ready.push(std::move(waiter));
  }
  command.wake_waiters();
}

/// Lets go of what the command owns, and ends its being held.
void settle(Command& command, CommandList& ready) noexcept {
  try {
    if (command.checked && !command.stream) command.checked->finish(false);
  } catch (const std::bad_alloc&) {
    report(command, spare_failure(), ErrorSink::Origin::device);
  }
  command.serves = {};
  // The user's objects go first, so that a thread that has waited for the command holds the last copy of each.
  Completion completion{command, ready, innermost_completion, Cleanup(command.errors.get())};
  innermost_completion = &completion;
  command.task.reset();
  command.keep_alive.reset();
  command.queue.reset();
  innermost_completion = completion.outer;
  if (completion.is_early)
    completion.cleanup.end();
  else
    release_waiters(command, ready);
}

void run_task(Command& command) {
  Device* const device = command.device;
  if (command.interop && device->adapter.interop && device->adapter.interop->make_current)
    device->check(device->adapter.interop->make_current(device->session()));
  note_writes(command);
  command.times[1] = now_in_nanoseconds();
  task_of_thread = &command;
  try {
    command.run_task(command.task.get(), &command);
  } catch (...) {
    report(command, std::current_exception(), ErrorSink::Origin::host_task);
  }
  task_of_thread = nullptr;
  for (const std::shared_ptr<TextStream>& text : std::exchange(command.text_streams, {})) text->print();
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
    UserMutexLock user_mutexes(command);
    if (command.runs_on_host()) {
      run_task(command);
    } else {
      command.queue->issue_when_idle(command);
      note_writes(command);
    }
    user_mutexes.write_back();
  } catch (...) {
    report_and_forgo(command);
  }
  complete(command);
}

/// Returns false if a worker now has the command.
bool dispatch(Command& command) {
  if (command.is_void.load(std::memory_order_relaxed) || is_pointless_copy(command)) return forgo(command), true;
  if (!command.runs_on_host() && !needs_user_mutex(command) && has_contents(command) &&
      command.queue->try_issue(command))
    return note_writes(command), true;
  {
    const std::lock_guard lock(graph_mutex);
    count_held(command);
  }
  run_on_host_worker([held = CommandRef(&command)] { run_on_worker(*held); });
  return false;
}

/// A loop, not recursion: a chain of held commands may be long.
void send_on(CommandList& ready) noexcept {
  const LockedSection section;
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
  const LockedSection section;
  const std::lock_guard lock(graph_mutex);
  const auto for_each_need = [&](const auto& action) {
    for (const Requirement& need : command_.requirements)
      if (need.user_mutex) [[unlikely]] // as far as other commands can tell, those contents stay on the host
        action({need.storage, need.begin, need.end, nullptr, need.needs_contents, need.writes});
      else
        action(need);
  };
  // All contents are fetched before any is marked as overwritten: two accessors may overlap.
  for_each_need([&](const Requirement& need) { need.storage->fetch(need, command_, copies_); });
  for_each_need([&](const Requirement& need) { need.storage->record(need, command_); });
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
  const LockedSection section;
  CommandList ready;
  settle(command, ready);
  send_on(ready);
}

void complete_before_waiting() noexcept {
  Completion* const completion = innermost_completion;
  if (!completion || std::exchange(completion->is_early, true)) return;
  completion->cleanup.begin();
  const LockedSection section;
  release_waiters(completion->command, completion->ready);
  send_on(completion->ready);
}

Command* running_task() { return task_of_thread; }

std::vector<CommandRef> dependencies_of(const Command& command) {
  const std::lock_guard lock(graph_mutex);
  return command.dependencies;
}

CommandRef find_held(std::span<const CommandRef> commands, const std::function<bool(const Command&)>& is_wanted) {
  std::vector<CommandRef> reached(commands.begin(), commands.end());
  std::unordered_set<const Command*> seen;
  for (size_t next = 0; next < reached.size(); ++next) {
    CommandRef held = reached[next];
    if (!held->is_held()) continue;
    if (is_wanted(*held)) return held;
    if (held->action == Command::Action::host_access) continue; // its own thread may be filling in its dependencies
    for (CommandRef& dependency : dependencies_of(*held))
      if (seen.insert(dependency.get()).second) reached.push_back(std::move(dependency));
  }
  return {};
}

} // namespace candor::runtime
