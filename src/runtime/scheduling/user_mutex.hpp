// Buffers with the property `use_mutex`.
//
// The program may read and change such a buffer's host data whenever it holds the mutex. So between commands the
// contents are always on the host. A host worker locks the mutex for each command, brings the contents to the
// command's device and back, and unlocks it again.
#pragma once

#include "runtime/streams/node.hpp"

namespace candor::runtime {

/// Returns whether a command has an accessor to such a buffer.
bool needs_user_mutex(const Node& node);

/// Holds the mutexes of a command's buffers. The command's dependencies must have finished.
class UserMutexLock {
public:
  /// Blocks until it has all of the mutexes, and the contents are where the command needs them.
  explicit UserMutexLock(Node& node);

  /// Waits for the command, which must have run on the host or been issued, and brings what it has written to the host.
  void write_back();

private:
  Node& node_;
  std::vector<std::unique_lock<std::mutex>> locks_;
};

} // namespace candor::runtime
