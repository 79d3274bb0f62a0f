// The object behind a `sycl::handler`: it builds one node from the calls of a command group, and submits it.
#pragma once

#include "runtime/api/recorded_command.hpp"
#include "runtime/operations/transfers.hpp"
#include "runtime/scheduling/queue.hpp"

#include <sycl/detail/stream_log.hpp>
#include <sycl/handler.hpp>

namespace candor::runtime {

/// Takes a command group in place of its queue. A modifiable graph adds it as a node, and an executable one runs
/// itself.
class Recorder {
public:
  virtual ~Recorder() = default;
  virtual sycl::event record(CommandGroup& group) = 0;
};

/// Throws for an `action` on the event of a recorded command, such as "wait for".
[[noreturn]] void refuse_recorded_event(const char* action, source_location where);

/// Only the thread of the command group uses it. Like a node, it comes from a free list.
class CommandGroup {
public:
  /// The caller keeps the queue alive until it has called `close`.
  static CommandGroup* open(Queue& queue, detail::event_list dependencies, source_location where);

  /// Destroys the command group. This may destroy the last copy of a buffer, which then waits for the command.
  static void close(CommandGroup* group) noexcept;

  // These three are for `FreeList`.
  using Vectors = std::vector<std::shared_ptr<Buffer>>;
  CommandGroup() = default;
  explicit CommandGroup(Vectors&& spare) : buffers_(std::move(spare)) {}
  Vectors take_vectors();

  Queue& queue() const { return *queue_; }
  Node& node() const { return *node_; }
  Operation& operation() const { return node_->draft(); }

  /// Names the command group's one action, and returns its operation. Throws if it already has an action.
  Operation& begin_action(const char* name, source_location where);

  void depend_on(detail::event_list events);

  /// Adds the requirement of a new accessor. This may move the other requirements.
  Requirement& require(std::shared_ptr<Buffer> buffer, const detail::access_request& request, uint64_t accessor,
                       source_location where);

  /// Returns the requirement of an accessor. For a placeholder, the first call adds it.
  Requirement& requirement_of(const detail::copy_end& accessor, source_location where);

  // These return one end of a copy or a fill.
  Box box_of(const detail::copy_end& accessor);
  Box box_of(const void* address, uint64_t count, uint64_t element_size, PointerRole role) const;

  /// Copies an argument of `set_arg`, and returns the slot for what a native kernel gets of it.
  candor_parameter& store_argument(int index, detail::argument given, source_location where);

  /// Reserves the local memory of a local accessor, and returns its offset.
  size_t reserve_local(detail::triple range, size_t element_size, size_t alignment);

  /// Returns the log of a new `sycl::stream`.
  detail::stream_log* open_text_log(size_t characters, source_location where);

  /// Gives the command group to its recorder, or else to its queue. Nothing but `close` may be called afterwards.
  sycl::event submit();

  /// Completes the operation and submits it, even if there is a recorder.
  sycl::event submit_to_queue();

  /// Completes the operation, and returns its node without submitting it.
  NodeRef build_only();

  const Recorder* recorder() const { return diversion_ ? diversion_->recorder.get() : nullptr; }
  void record_with(std::shared_ptr<Recorder> recorder) { diversion().recorder = std::move(recorder); }

  /// Lets `graph` take the command group, unless a recorder does.
  void submit_with(std::shared_ptr<Recorder> graph) { diversion().graph = std::move(graph); }
  GraphUse& graph_use() { return diversion().use; }

  /// Returns all that the command group has said, apart from its events.
  RecordedCommand save();

  /// Makes a new command group say what an earlier one has said.
  void restore(const RecordedCommand& command);

  /// Throws if one of a recorded command's buffers has been destroyed.
  static void check_buffers_live(const RecordedCommand& command);

  LaunchBuilder launch;
  size_t closure_bytes = 0; ///< This is the size of a host task's closure.

private:
  /// A command group that has nothing to do with a graph lacks this, so a launch pays for one test.
  struct Diversion {
    std::shared_ptr<Recorder> recorder;
    std::shared_ptr<Recorder> graph;
    GraphUse use;
  };

  Diversion& diversion();
  void join_recording(const Recorded& dependency);
  void renew_text_logs(const RecordedCommand& command);
  void build(Node& node);
  void bring_accessors_to_host(Node& node) const;

  Queue* queue_ = nullptr;
  NodeRef node_;
  Vectors
      buffers_; ///< These are in the order of the requirements, and stay alive until the command has been submitted.
  std::unique_ptr<Diversion> diversion_;
};

struct CommandGroupCloser {
  void operator()(CommandGroup* group) const noexcept { CommandGroup::close(group); }
};
using OpenCommandGroup = std::unique_ptr<CommandGroup, CommandGroupCloser>;

} // namespace candor::runtime
