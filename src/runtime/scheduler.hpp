// Commands that cannot go to a driver at once.
//
// A command is held while one of its dependencies is: a host task that has not ended, a live host accessor, or a
// command that waits for one of those. Whoever ends the last such wait sends it on. Dependencies that a driver
// already has never hold anything up, since streams wait for each other.
//
// Locks are taken in this order: a queue's, the scheduler's, a buffer's. No driver is called under the scheduler's.
#pragma once

#include "runtime/command.hpp"

namespace candor::runtime {

/// Puts a command into the graph, and then sends on what is ready.
class Submission {
public:
  explicit Submission(Command& command) : command_(command) {}
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  /// Starts the copies, even if `plan` threw: the buffers count on them.
  ~Submission() {
    if (!copies_.empty()) start_copies();
  }

  /// Adds the dependencies that follow from the command's buffers, with copies to bring their contents.
  void plan();

  void start_copies();

  /// If the driver refuses the command at once, this throws.
  void start();

private:
  Command& command_;
  std::vector<CommandRef> copies_;
};

/// Ends the holding of a command that has run on the host or gone to a driver, and sends on those that waited for it.
void complete(Command& command);

std::vector<CommandRef> dependencies_of(const Command& command);

} // namespace candor::runtime
