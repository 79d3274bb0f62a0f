// The object behind a `sycl::handler`: it builds one node from the calls of a command group, and submits it.
#pragma once

#include "runtime/operations/launch_builder.hpp"
#include "runtime/operations/transfers.hpp"
#include "runtime/scheduling/buffer.hpp"
#include "runtime/scheduling/queue.hpp"

#include <sycl/detail/stream_log.hpp>
#include <sycl/handler.hpp>

namespace candor::runtime {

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

  /// Completes the operation and submits it. Nothing but `close` may be called afterwards.
  sycl::event submit();

  LaunchBuilder launch;
  size_t closure_bytes = 0; ///< This is the size of a host task's closure.

private:
  void build(Node& node);
  void bring_accessors_to_host(Node& node) const;

  Queue* queue_ = nullptr;
  NodeRef node_;
  Vectors buffers_; ///< These stay alive until the command has been submitted.
};

} // namespace candor::runtime
