// Commands that cannot go to a driver at once.
//
// A command is held while one of its dependencies is: a host task that has not ended, a live host accessor, or a
// command that waits for one of those. Whoever ends the last such wait sends it on. Dependencies that a driver
// already has never hold anything up, since streams wait for each other. Holding and releasing allocate nothing, so
// they cannot fail.
//
// Locks are taken in this order: a queue's, the scheduler's, a buffer's. No driver is called under the scheduler's.
#pragma once

#include "runtime/command.hpp"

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

std::vector<CommandRef> dependencies_of(const Command& command);

} // namespace candor::runtime
