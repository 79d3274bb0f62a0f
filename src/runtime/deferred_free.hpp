// Memory that the program has given up while commands may still use it.
//
// Giving it up never waits for them. The memory goes back to its driver once they have finished, which the poller, a
// wait or an allocation notices. An allocation waits for that if much is deferred, or if it would fail. It does so for
// a limited time, since the commands may be waiting for the thread that allocates.
#pragma once

#include <cstdint>
#include <memory>

namespace candor::runtime {

class DeferredFree {
public:
  enum class Blocker { none, held_command, device };

  explicit DeferredFree(uint64_t bytes) : bytes(bytes) {}
  virtual ~DeferredFree() = default;

  /// Finds out, without blocking, what keeps the memory in use.
  virtual Blocker poll() = 0;

  /// Gives the memory back, and prints a failure to do so.
  virtual void release() noexcept = 0;

  const uint64_t bytes;
};

// The caller of these functions must hold none of the runtime's locks.

/// If this throws, the memory is not released.
void defer_free(std::unique_ptr<DeferredFree> memory);

// These two never make the caller wait for a kernel, and so do nothing while a vendor's device is busy.

/// Releases all deferred memory that is no longer in use. Returns whether any is left.
bool release_unused_memory();

/// Releases the oldest deferred memory, up to the first that is still in use.
void release_oldest_memory();

/// Call it before an allocation. It keeps a program that never waits from running ahead of its devices without bound.
void limit_deferred_memory();

/// Lets an allocation that has failed try again.
class AllocationRetry {
public:
  /// Make it before the first attempt.
  AllocationRetry();

  /// Waits until more deferred memory has been released. Returns false if there is none, or if it stays in use.
  bool wait_for_memory();

private:
  uint64_t releases_seen_;
};

uint64_t deferred_bytes();

} // namespace candor::runtime
