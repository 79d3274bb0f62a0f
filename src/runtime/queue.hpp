#pragma once

#include "runtime/context.hpp"
#include "runtime/stream.hpp"

namespace candor::runtime {

/// A barrier is known by the address of its action's name.
inline constexpr char barrier_action[] = "barrier";

class Queue : public std::enable_shared_from_this<Queue> {
public:
  Queue(Device& device, std::shared_ptr<Context> context, const sycl::async_handler& handler,
        const sycl::property_list& properties, bool is_users = true);
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  /// Does not wait.
  ~Queue();

  /// If it throws, the command does not run, and its buffers keep their contents.
  void submit(Command& command);

  /// For all that was submitted before the call; inside one of the queue's host tasks, before that task or by it.
  /// Failures go to `errors`.
  void wait(source_location where);

  /// For what has reached the device.
  void wait_for_streams() noexcept;

  bool is_in_order() const { return in_order_; }

  /// Whether the user has its native stream.
  bool is_shared() const { return shared_; }

  /// Whether its next command may be unordered with another, as far as the runtime can see their order.
  bool may_race() const { return !shared_ && (!in_order_ || users_queues_ > 1); }

  /// Notices the failures of work that has finished meanwhile.
  void poll();

  /// Whether all that was submitted has finished.
  bool is_empty();

  /// For a command with no held dependency. False if the calling thread would have to wait for a device.
  bool try_issue(Command& command);

  /// For a command whose dependencies have finished. May block.
  void issue_when_idle(Command& command);

  /// The stream that gets all of the queue's commands from now on, for the user to add work to.
  Stream& share_stream();

  /// For a new queue: the user's stream is its only one.
  void adopt_stream(NativeRef users, candor_stream adopted);

  Device& device;
  const std::shared_ptr<Context> context;
  const sycl::property_list properties;
  const std::shared_ptr<ErrorSink> errors;
  const bool is_profiled;
  const bool is_traced;

private:
  static constexpr size_t max_streams = 4;

  // With the lock held:
  Stream& add_stream(source_location where);
  Stream& choose_stream(const Command& command);
  bool issue_unless_blocking(Command& command);
  bool issue_at_once(Command& command);
  void order_after_earlier(Command& command);
  void order_before_later(Command& command) noexcept;
  void remember_held(Command& command);

  std::span<Stream* const> streams() const {
    return {streams_.data(), tsan::acquired(this, stream_count_.load(std::memory_order_acquire))};
  }

  static inline std::atomic<size_t> users_queues_ = 0;

  const bool is_users_;
  const bool in_order_;
  std::atomic<bool> shared_ = false;
  LightMutex mutex_;
  CommandRef last_;             ///< of an in-order queue, unless its stream knows it; of another, the last barrier
  std::deque<CommandRef> held_; ///< all that may still be held, oldest first
  std::array<Stream*, max_streams> streams_{};
  std::atomic<size_t> stream_count_ = 0;
  size_t next_stream_ = 0;
};

} // namespace candor::runtime
