// Runs a command on a host worker instead of a stream.
#pragma once

#include "runtime/streams/stream_group.hpp"

namespace candor::runtime {

/// A host task, or a barrier that waits for its queue, while it runs. A `sycl::interop_handle` points to one.
class RunningTask {
public:
  /// Prepares the calling thread for the task. Throws if the task's device cannot be made current.
  explicit RunningTask(Node& node);
  RunningTask(const RunningTask&) = delete;
  RunningTask& operator=(const RunningTask&) = delete;

  /// Calls the task's function, whose exception goes to the node's error sink.
  void call();

  /// Does the same, and then waits for the work that the task has put on the native stream.
  void run();

  /// Returns the node of the task whose function the calling thread is in, or null.
  static Node* current();

  const Operation& operation() const { return node_.operation(); }

  /// Returns the queue's stream, for the task to add work to.
  Stream& share_stream();

  /// Keeps a native object alive until the task has ended.
  void lend(NativeRef object) { lent_.push_back(std::move(object)); }

private:
  Node& node_;
  Stream* shared_stream_ = nullptr;
  std::vector<NativeRef> lent_;
};

} // namespace candor::runtime
