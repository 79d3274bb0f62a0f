#pragma once

#include "runtime/devices/context.hpp"
#include "runtime/streams/stream_group.hpp"

namespace candor::runtime {

/// What the copies of a `sycl::queue` share. It adds the order of its commands to their other dependencies, and gives
/// each command either to its streams or to the scheduler.
class Queue : public std::enable_shared_from_this<Queue> {
public:
  Queue(Device& device, std::shared_ptr<Context> context, const sycl::async_handler& handler,
        const sycl::property_list& properties);

  /// Makes an out-of-order queue whose failures go to those of `model`.
  Queue(detail::internal, const Queue& model);

  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  /// The destructor does not wait for the queue's commands.
  ~Queue();

  /// Returns a node for a command on this queue, without an observer.
  NodeRef make_node(source_location where) const;

  /// Takes a node whose operation is complete. If this throws, the command does not run, and its buffers keep their
  /// contents.
  void submit(Node& node);

  /// Waits for all that was submitted before the call. Inside one of the queue's host tasks, it waits for what was
  /// submitted before that task or by it. Failures go to `errors`.
  void wait(source_location where);

  /// Returns whether all that was submitted has finished.
  bool is_empty();

  /// Throws unless the queue is in order, which the user's `function` needs.
  void check_in_order(const char* function, source_location where) const;

  /// Returns the last command of an in-order queue, or null.
  NodeRef last_command();

  /// While a queue has a recorder, its command groups go to that, and are not submitted.
  bool is_recording() const { return is_recording_.load(std::memory_order_relaxed); }
  std::shared_ptr<Recorder> recorder();
  void set_recorder(std::weak_ptr<Recorder> recorder);
  void stop_recording() { is_recording_ = false; }

  /// Returns a queue that orders nothing, for commands that are a part of this one's work.
  Queue& unordered_twin();

  /// Returns whether the next command may be unordered with another, as far as the runtime can see their order.
  bool may_race() const { return !streams.is_shared() && (!streams.in_order || queue_count_ > 1); }

  Device& device;
  const std::shared_ptr<Context> context;
  const sycl::property_list properties;
  const std::shared_ptr<ErrorSink> errors;
  const bool is_profiled;
  StreamGroup streams;

private:
  // These need the lock of `streams`, which also guards the members below.
  void order_after_earlier(Node& node);
  void order_before_later(Node& node) noexcept;
  bool issue_directly(Node& node, StreamGroup::Lock& lock);
  void schedule(Node& node, const Node* previous, StreamGroup::Lock& lock);

  static inline std::atomic<size_t> queue_count_ = 0;

  /// In an in-order queue this is the last command, unless the stream has it. In any other it is the last barrier.
  NodeRef last_;
  std::deque<NodeRef> held_; ///< These commands may still be held. The oldest comes first.
  std::atomic<bool> is_recording_ = false;
  std::weak_ptr<Recorder> recorder_;
  std::shared_ptr<Queue> twin_;
};

} // namespace candor::runtime
