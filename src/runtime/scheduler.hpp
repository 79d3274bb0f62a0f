// Commands that cannot go to a driver at once.
//
// A command is held while one of its dependencies is: a host task that has not ended, a live host accessor, or a
// command that waits for one of those. Whoever ends the last such wait sends it on. Dependencies that a driver
// already has never hold anything up, since streams wait for each other. Holding and releasing allocate nothing, so
// they cannot fail.
//
// Locks are taken in this order: a queue's, the scheduler's, a buffer's. No driver is called under the scheduler's,
// and none of the user's code runs under any of them (cleanup.hpp).
#pragma once

#include "runtime/cleanup.hpp"
#include "runtime/command.hpp"

#include <functional>
#include <span>

namespace candor::runtime {

inline std::mutex graph_mutex; ///< the scheduler's lock

/// Puts a command into the graph, and then sends on what is ready.
class Submission {
public:
  explicit Submission(Command& command) : command_(command) {}
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  /// Adds the dependencies that follow from the command's buffers, with copies to bring their contents. From then on,
  /// even if it throws, others may depend on the command: it has to be started, withdrawn or completed.
  void plan();

  void start_copies() noexcept;

  /// If the driver refuses the command at once, this throws.
  void start();

  /// The command keeps its place in the order, and does not run.
  void withdraw() noexcept;

private:
  Command& command_;
  CommandList copies_;
};

/// Ends the holding of a command that has run on the host or gone to a driver, and sends on those that waited for it.
void complete(Command& command) noexcept;

/// Call it before blocking on a held command. If this thread is destroying the captures of a host task, that task
/// completes now, since the awaited command may be the task itself or come after it.
void complete_before_waiting() noexcept;

/// The host task whose function this thread is in, or null.
Command* running_task();

std::vector<CommandRef> dependencies_of(const Command& command);

/// Searches the held ones among `commands`, and all that they are held behind. Returns null if none is wanted.
CommandRef find_held(std::span<const CommandRef> commands, const std::function<bool(const Command&)>& is_wanted);

} // namespace candor::runtime
