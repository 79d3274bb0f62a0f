// Memory that the program has freed while commands may still use it.
//
// Freeing never waits for those commands. The memory goes back to its driver once they have finished, which the poller,
// a wait or an allocation notices. An allocation does wait for that if much memory is deferred, or if it would
// otherwise fail. It waits only for a limited time, because the commands may be waiting for the allocating thread.
//
// The callers of this file's functions must hold none of the runtime's locks.
#pragma once

#include <cstdint>
#include <memory>

namespace candor::runtime {

/// One block of deferred memory. Subclasses know which commands may still use it.
class DeferredFree {
public:
  enum class Blocker { none, held_command, device };

  explicit DeferredFree(uint64_t bytes) : bytes(bytes) {}
  virtual ~DeferredFree() = default;

  /// Returns what keeps the memory in use. It does not block.
  virtual Blocker poll() = 0;

  /// Returns whether `release` could block now. A vendor's driver may wait for all running kernels when it frees
  /// memory, and one of those may be waiting for the program.
  virtual bool release_may_block() const = 0;

  /// Returns the memory to its driver, and prints any failure to do so.
  virtual void release() noexcept = 0;

  const uint64_t bytes;
};

/// Keeps the memory until it is no longer in use. If this throws, the memory is never released.
void defer_free(std::unique_ptr<DeferredFree> memory);

/// Releases all deferred memory that is no longer in use, unless that could block. Returns whether any is left.
bool release_unused_memory();

/// Releases the oldest deferred memory, up to the first block that is still in use, unless that could block.
void release_oldest_memory();

/// Waits while too much memory is deferred. Call it before an allocation, so that a program that never waits cannot
/// run ahead of its devices without bound.
void limit_deferred_memory();

/// Lets an allocation that has failed wait for deferred memory and try again. Create it before the first attempt.
class AllocationRetry {
public:
  AllocationRetry();

  /// Blocks until more deferred memory has been released. Returns false if there is none, or if it stays in use.
  bool wait_for_memory();

private:
  uint64_t releases_seen_;
};

uint64_t deferred_bytes();

} // namespace candor::runtime
