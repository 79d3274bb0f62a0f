// The scheduler takes the commands that cannot go to a driver at once, and sends each on when it is ready.
//
// A command is *held* until it has been issued to a stream, has run on the host, or has been cancelled. A host task is
// held until it returns, and a host accessor until it is destroyed. A command is *ready* when none of its dependencies
// is held. Dependencies that a driver already has do not hold anything up, because streams wait for each other.
//
// The invariants:
//
// - There is no scheduler thread. The thread that ends a hold sends on the commands that this makes ready. If one of
//   them would block that thread, it goes to a host worker. A thread that waits for such a command may issue it first.
// - Every command that has entered the graph leaves it. Holding and releasing allocate nothing, so they cannot fail,
//   and a command that fails to run is cancelled in its place in the order (recovery.hpp).
// - The user's objects that a command owns are destroyed before its hold ends.
// - Locks are taken in this order: a queue's, `graph_mutex`, a buffer's. None of the user's code runs under any of them
//   (base/cleanup.hpp).
// - The scheduler knows no queue. A held node carries the streams that it has to go to.
#pragma once

#include "runtime/streams/node.hpp"

#include <chrono>

namespace candor::runtime {

/// Puts a command into the graph, and then sends on what is ready.
class Submission {
public:
  explicit Submission(Node& node) : node_(node) {}
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;

  /// Adds the dependencies that follow from the command's buffers, and plans the copies that bring their contents. From
  /// then on, even if this throws, others may depend on the command, so it has to be started, withdrawn or completed.
  void plan();

  /// Sends on the planned copies. `start` and `withdraw` do that too.
  void start_copies() noexcept;

  /// Sends the command on, now or when it is ready. Throws if the driver refuses it at once.
  void start();

  /// Cancels the command. It keeps its place in the order, and does not run.
  void withdraw() noexcept;

private:
  Node& node_;
  NodeList copies_;
};

/// Ends the hold of a command that has run on the host or gone to a driver, and sends on those that waited for it.
void complete(Node& node) noexcept;

/// Call this before blocking on a held command. If this thread is destroying the captures of a host task, that task
/// completes now, since the awaited command may be the task itself or come after it.
void complete_before_waiting() noexcept;

/// Blocks until the command is no longer held.
void wait_while_held(const Node& node) noexcept;

/// Blocks until the command has finished. A failure goes to its error sink.
void wait(const Node& node) noexcept;

/// Waits for about `limit` at most, during which this thread runs nothing that may take long. Returns whether the
/// command has finished.
bool wait_for(const Node& node, std::chrono::nanoseconds limit);

/// Loads the variants that have been lowered in the background, unless a driver has work. Call it after a user's wait.
void use_idle_drivers() noexcept;

} // namespace candor::runtime
