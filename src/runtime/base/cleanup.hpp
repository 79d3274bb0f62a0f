// Destroys the user's objects safely: deleters, the captures of host tasks, and async handlers.
//
// Their destructors may call any SYCL function, so they must never run under a lock of the runtime. But the runtime
// drops references in many places. It therefore holds each such object through a pointer from this file, whose last
// copy is safe to drop under a lock.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

namespace candor::runtime {

class ErrorSink;

/// Encloses code that may drop commands while it holds a lock. The user's objects that those commands own are destroyed
/// when the thread leaves its outermost section. A section has to begin before its lock is taken.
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

/// Wraps `object`. The thread that drops the last copy of the result releases `object` outside any LockedSection.
template <class T> std::shared_ptr<T> destroyed_outside_locks(const std::shared_ptr<T>& object) {
  return {owner_outside_locks(object), object.get()};
}

/// Wraps `object`. A host worker releases it after the last copy of the result is dropped. Use this for a destructor
/// that may wait for a queue, because the thread that finds a command finished may be the one that has to run the next.
/// `queue` is the error sink of the queue whose waits also wait for this destruction, or null.
template <class T> std::shared_ptr<T> destroyed_on_worker(const std::shared_ptr<T>& object, const ErrorSink* queue) {
  return {owner_on_worker(object, queue), object.get()};
}

/// The destruction of the objects of a command that has already finished. A queue is identified by its error sink.
class Cleanup {
public:
  explicit Cleanup(const ErrorSink* queue) : queue_(queue) {}
  Cleanup(const Cleanup&) = delete;
  Cleanup& operator=(const Cleanup&) = delete;

  /// The calling thread destroys the objects between `begin` and `end`.
  void begin() noexcept;
  void end() noexcept;

  /// Blocks until the queue's current cleanups have ended, so that the program finds its objects destroyed after a
  /// wait. It does not wait for a cleanup that is blocked behind a held command, since the calling thread may be the
  /// one to release that command. On a host worker it returns at once.
  static void wait_for(const ErrorSink* queue);

  /// Tells `wait_for` that the calling thread is about to wait for a held command of `queue`. `is_held` says whether
  /// that command is still held, and has to live until `note_unblocked`.
  static void note_blocked(const std::function<bool()>& is_held, const ErrorSink* queue) noexcept;
  static void note_unblocked() noexcept;

  struct Registry;

private:
  friend std::shared_ptr<const void> owner_on_worker(std::shared_ptr<const void>, const ErrorSink*);

  const ErrorSink* const queue_;
  std::shared_ptr<const void> object_; ///< This is what a worker releases.
  bool is_for_worker_ = false;
  uint64_t serial_ = 0;
  const std::function<bool()>* is_blocker_held_ = nullptr; ///< This is null unless the cleanup is blocked.
  const ErrorSink* blocking_queue_ = nullptr; ///< Waits for the queue that last blocked the cleanup cover it too.
  Cleanup* outer_ = nullptr;                  ///< This is the enclosing cleanup on the same thread.
  Cleanup* next_ = nullptr;                   ///< This links the registry's list.
};

} // namespace candor::runtime
