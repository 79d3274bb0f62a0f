// Destroying the user's objects: deleters, the captures of host tasks, and async handlers.
//
// Their destructors may call any SYCL function, so they never run under one of the runtime's locks. But the runtime
// drops references everywhere. It therefore holds such an object through a pointer from this file, whose last copy is
// safe to drop under a lock.
#pragma once

#include <sycl/detail/runtime.hpp>

#include <memory>

namespace candor::runtime {

class ErrorSink;

/// Encloses code that drops commands under a lock. Sections nest, and each has to begin before its lock is taken.
class LockedSection {
public:
  LockedSection() noexcept;
  LockedSection(const LockedSection&) = delete;
  LockedSection& operator=(const LockedSection&) = delete;
  ~LockedSection();

  struct Thread;

private:
  Thread& thread_;
};

std::shared_ptr<const void> owner_outside_locks(std::shared_ptr<const void> object);
std::shared_ptr<const void> owner_on_worker(std::shared_ptr<const void> object, const ErrorSink* queue);

/// The thread that drops the last copy of the result drops `object`, once it has left its outermost LockedSection.
template <class T> std::shared_ptr<T> destroyed_outside_locks(const std::shared_ptr<T>& object) {
  return {owner_outside_locks(object), object.get()};
}

/// A host worker drops `object` after the last copy of the result. This suits a destructor that may wait for a queue,
/// since the thread that finds a command finished may be the one that has to run the next. `queue` is the error sink
/// of the queue whose waits cover that cleanup, or null.
template <class T> std::shared_ptr<T> destroyed_on_worker(const std::shared_ptr<T>& object, const ErrorSink* queue) {
  return {owner_on_worker(object, queue), object.get()};
}

/// The destruction of objects whose command has finished already.
class Cleanup {
public:
  explicit Cleanup(const ErrorSink* queue) : queue_(queue) {}
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;

  /// The calling thread does the cleanup between these two.
  void begin() noexcept;
  void end() noexcept;

  /// For the end of a wait of the user's: returns once the queue's present cleanups have ended, so that the program
  /// finds its objects destroyed. It does not wait for one that is blocked behind a held command, which the calling
  /// thread may be the one to release, and it does not wait on a host worker.
  static void wait_for(const ErrorSink* queue);

  /// Tells `wait_for` that the calling thread waits for a held command, or with null that it no longer does.
  static void note_blocked_by(const Command* held) noexcept;

  struct Registry;

private:
  friend std::shared_ptr<const void> owner_on_worker(std::shared_ptr<const void>, const ErrorSink*);

  const ErrorSink* const queue_;
  std::shared_ptr<const void> object_; ///< if a worker is to drop one
  bool is_for_worker_ = false;
  uint64_t serial_ = 0;
  const Command* blocked_by_ = nullptr;
  const ErrorSink* blocking_queue_ = nullptr; ///< of the last such command; its waits cover the cleanup too
  Cleanup* outer_ = nullptr;                  ///< on the same thread
  Cleanup* next_ = nullptr;                   ///< in the registry
};

} // namespace candor::runtime
