// The streams of one queue. Every command that runs on a device gets there through `StreamGroup::issue`.
#pragma once

#include "runtime/streams/stream.hpp"

namespace candor::runtime {

class StreamGroup {
public:
  using Lock = std::unique_lock<LightMutex>;

  /// Says whether the calling thread may wait for a device.
  enum class Blocking { forbidden, allowed };

  /// An in-order group has one stream, and any other has up to four. They are acquired when they are first needed.
  /// `traits` is a set of `candor_stream_trait`.
  StreamGroup(Device& device, std::shared_ptr<ErrorSink> errors, uint32_t traits);
  StreamGroup(const StreamGroup&) = delete;
  StreamGroup& operator=(const StreamGroup&) = delete;
  ~StreamGroup() { release(); }

  /// Gives the streams back to their pool. Their commands still run.
  void release();

  /// Takes the group's lock. The queue guards its own state with the same lock, so that a launch takes only this one
  /// and the stream's. A `LockedSection` has to enclose it.
  Lock lock() { return Lock(mutex_); }

  /// Chooses a stream for the command, and passes the command to it.
  ///
  /// If blocking is forbidden, this returns false where a dependency is held, or where the calling thread would have to
  /// wait for a device. If it is allowed, all dependencies must have finished, and `lock` may be released for a while.
  bool issue(Node& node, Blocking blocking, Lock& lock);

  /// Does the same, for a caller that does not hold the lock.
  bool issue(Node& node, Blocking blocking);

  /// Blocks until the commands that have been issued have finished, and the user's own work on a shared stream.
  void wait() noexcept;

  /// Notices the commands that have finished meanwhile, and returns whether all have.
  bool poll();

  /// Returns the last command of an in-order group, or null.
  NodeRef last() const;

  /// Returns the stream that gets all commands from now on, so that the user can add work to it.
  Stream& share_stream();

  /// Makes the user's stream the only one of a new group.
  void adopt_stream(NativeRef users, candor_stream adopted);

  /// Returns whether the user has the native stream.
  bool is_shared() const { return is_shared_; }

  Device& device;
  const std::shared_ptr<ErrorSink> errors;
  const bool in_order;

private:
  static constexpr size_t max_streams = 4;

  // These three need the lock.
  bool can_follow_dependencies(const Node& node) const;
  Stream& choose_stream(const Node& node);
  Stream& add_stream(source_location where);

  std::span<Stream* const> streams() const {
    return {streams_.data(), tsan::acquired(this, stream_count_.load(std::memory_order_acquire))};
  }

  const uint32_t traits_; ///< Each new stream gets these.
  std::atomic<bool> is_shared_ = false;
  LightMutex mutex_;
  std::array<Stream*, max_streams> streams_{}; ///< This only grows, so waits read it without the lock.
  std::atomic<size_t> stream_count_ = 0;
  size_t next_stream_ = 0;
};

} // namespace candor::runtime
