// A command on its way to a device or a host thread: an operation, with its state, its edges in the graph and its
// position in a stream. A `sycl::event` points to a node.
#pragma once

#include "runtime/base/error_sink.hpp"
#include "runtime/base/libraries.hpp"
#include "runtime/base/observer.hpp"
#include "runtime/operations/operation.hpp"
#include "support/tsan.hpp"

#include <array>

namespace candor::runtime {

class Stream;
class StreamGroup;
class TextLog;

/// A counted reference to a node.
class NodeRef {
public:
  NodeRef() = default;
  explicit NodeRef(Node* node);
  NodeRef(const NodeRef& other) : NodeRef(other.node_) {}
  NodeRef(NodeRef&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  NodeRef& operator=(NodeRef other) noexcept {
    swap(other);
    return *this;
  }
  ~NodeRef();

  void swap(NodeRef& other) noexcept { std::swap(node_, other.node_); }

  /// Takes over a reference that is already counted.
  static NodeRef adopt(Node* node) {
    NodeRef reference;
    reference.node_ = node;
    return reference;
  }

  /// Gives up the reference without releasing it.
  Node* detach() { return std::exchange(node_, nullptr); }

  Node* get() const { return node_; }
  Node* operator->() const { return node_; }
  Node& operator*() const { return *node_; }
  explicit operator bool() const { return node_ != nullptr; }

private:
  Node* node_ = nullptr;
};

/// A first-in, first-out list that allocates nothing. A node is in at most one such list.
class NodeList {
public:
  void push(NodeRef node);

  /// Returns null if the list is empty.
  NodeRef pop();

private:
  Node* first_ = nullptr;
  Node* last_ = nullptr;
};

/// Says where some bytes of a buffer are if the command that was to copy or to replace them does not run.
struct Fallback {
  Storage* storage;
  size_t begin;
  size_t end;
  Device* location; ///< Null stands for host memory.
};

/// Nodes come from a free list and keep the capacity of their vectors, so a launch allocates nothing. A GPU's driver
/// evicts the launch path from the instruction cache each time, so `[[unlikely]]` keeps that path short and straight.
class Node {
public:
  /// A node starts as `held`. Once it is `issued` to a stream, or has become `complete` without one, other commands can
  /// be ordered after it without the host's help. An issued node never changes state: its stream knows when it ends.
  enum class State : uint32_t { held, issued, complete };

  /// The user's objects and the logs that a command keeps alive until it has run. All are safe to drop under a lock,
  /// except `closure`.
  struct Resources {
    std::shared_ptr<const void> keep_alive; ///< This is the user's end of a copy, or a native kernel.
    std::shared_ptr<void> closure;          ///< A host task is called with this.
    std::vector<std::shared_ptr<TextLog>> text_logs;
  };

  /// The node's place in the graph. After the submission, `graph_mutex` guards it (scheduling/graph.hpp).
  struct Edges {
    std::vector<NodeRef> dependencies;
    size_t next_dependency = 0;      ///< No dependency before this one is held.
    NodeList waiters;                ///< These nodes are held by this one at present.
    uint64_t epoch = 0;              ///< The node is counted as held under this epoch, unless it is 0.
    const Node* submitter = nullptr; ///< This host task has submitted the node. It is only compared.
    bool is_unclaimed = false;       ///< The node is ready, and any thread that may block can issue it.
  };

  /// What is needed if the command does not run (scheduling/recovery.hpp).
  struct Recovery {
    std::vector<Fallback> fallbacks;
    NodeRef served; ///< A buffer copy is made for this command of the user's.
    std::atomic<bool> is_cancelled = false;
  };

  /// When things happened, by the host's clock. The order is that of `sycl::info::event_profiling`.
  enum Moment { submitted, started, ended };

  struct Vectors {
    Operation::Vectors operation;
    std::vector<NodeRef> dependencies;
  };

  /// Returns a held node whose operation is a marker.
  static NodeRef make(source_location where);

  // These three are for `FreeList`.
  Node() = default;
  explicit Node(Vectors&& spare);
  Vectors take_vectors();

  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  const Operation& operation() const { return operation_; }

  /// Returns the operation for the thread that builds it. Nothing may be written to it after the submission.
  Operation& draft() { return operation_; }

  /// Makes the file name of the operation's location outlive the library that it lies in. Its text stays the same.
  void intern_location() { operation_.where = intern(operation_.where); }
  void intern_location_in(const Library& library) { library.intern_if_inside(operation_.where); }

  // Events are counted apart from the runtime's references. They tell whether anyone may wait for just this node.
  static constexpr uint64_t runtime_reference = 1;
  static constexpr uint64_t event_reference = uint64_t{1} << 32;

  void retain(uint64_t kind) {
    if (is_private_)
      references_.store(references_.load(std::memory_order_relaxed) + kind, std::memory_order_relaxed);
    else
      references_.fetch_add(kind, std::memory_order_relaxed);
  }

  void release(uint64_t kind) {
    const uint64_t all = references_.load(std::memory_order_acquire);
    if (all != kind && is_private_) return references_.store(all - kind, std::memory_order_relaxed);
    tsan::release(this);
    if (all == kind || references_.fetch_sub(kind, std::memory_order_acq_rel) == kind) recycle();
  }

  bool has_event() const { return references_.load(std::memory_order_relaxed) >= event_reference; }

  /// Declares that only the calling thread knows the node, until `publish`. References are then counted without locked
  /// instructions, which on a server would be half of what a launch costs outside the driver.
  void make_private() { is_private_ = true; }

  /// Call this before another thread can get to know the node.
  void publish() {
    if (is_private_) is_private_ = false; // Other threads may be reading the flag of a node that is already public.
  }

  State state() const { return tsan::acquired(this, state_.load(std::memory_order_acquire)); }
  bool is_held() const { return state() == State::held; }

  /// Marks the node as issued, or as complete if it has no stream, so that dependent commands can go to a device.
  void end_hold() {
    tsan::release(this);
    state_.store(stream ? State::issued : State::complete, std::memory_order_release);
  }

  /// Blocks until `end_hold` and `wake_waiting_threads` have been called. Use `wait_while_held` from the scheduler.
  void block_while_held() const {
    state_.wait(State::held);
    tsan::acquire(this);
  }
  void wake_waiting_threads() { state_.notify_all(); }

  /// Sends a failure to the error sink, or prints it if there is none.
  void report(const std::exception_ptr& error, ErrorSink::Origin origin) const noexcept;

  std::shared_ptr<ErrorSink> errors;         ///< This is null for a host accessor, and for the end of a buffer.
  std::unique_ptr<CommandObserver> observer; ///< This is null unless a tool is switched on.

  /// A held node goes to these streams when it is ready. The pointer keeps the queue that owns them alive.
  std::shared_ptr<StreamGroup> destination;

  Resources resources;
  Edges edges;
  Recovery recovery;

  // A stream sets these when it takes the node. Its lock guards the two events.
  Stream* stream = nullptr;
  uint64_t position = 0;
  candor_event start_event = nullptr; ///< This is null unless the node is timed.
  candor_event end_event = nullptr;

  bool is_profiled = false;
  std::array<uint64_t, 3> host_times{}; ///< The index is a `Moment`.

private:
  friend class NodeList;

  void recycle() noexcept;

  Operation operation_;
  Node* next_in_list_ = nullptr;
  std::atomic<uint64_t> references_ = runtime_reference;
  std::atomic<State> state_ = State::held;
  bool is_private_ = false;
};

inline NodeRef::NodeRef(Node* node) : node_(node) {
  if (node_) node_->retain(Node::runtime_reference);
}

inline NodeRef::~NodeRef() {
  if (node_) node_->release(Node::runtime_reference);
}

} // namespace candor::runtime
