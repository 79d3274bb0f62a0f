// Runs command groups for a graph without submitting them.
#pragma once

#include "runtime/api/command_group.hpp"

#include <sycl/queue.hpp>

namespace candor::runtime {

/// Guards all modifiable graphs, with their nodes and their dynamic parts. None of the user's code runs under it.
inline std::mutex graph_edit_mutex;

/// What the copies of a `dynamic_parameter` share.
class DynamicParameter {
public:
  using Setter = std::function<void(sycl::handler& group, int index, source_location where)>;

  /// Gives the present value to a command group, and registers the parameter with it.
  static void set_in(sycl::handler& group, int index, const std::shared_ptr<const DynamicParameter>& parameter,
                     source_location where);

  std::shared_ptr<const Setter> setter;
};

using Command = std::shared_ptr<const RecordedCommand>;

/// A command, and the events that its command group has named.
struct Draft {
  Command command;
  std::vector<NodeRef> dependencies;
};

/// Has a queue of the graph's context and device, which never runs anything.
class Drafts {
public:
  Drafts(const sycl::context& context, const sycl::device& device, source_location where)
      : queue_(context, device, sycl::property_list(), where) {}

  /// Throws unless the queue has the context and the device of the graph.
  void check_queue(const Queue& other, source_location where) const;
  bool has_device_of(const Drafts& other) const;

  /// Calls a command group function. Throws what a submission would throw.
  Draft draft(const std::function<void(sycl::handler&)>& function, source_location where) const;

  /// Does the same for a command group that has already ended.
  Draft draft(CommandGroup& group) const;

  /// Returns the command as node `index` of an executable graph, with the present values of its dynamic parameters.
  Command snapshot(const RecordedCommand& command, size_t index) const;

  /// Returns a node with the command's complete operation. Throws what a submission would throw.
  NodeRef build(const RecordedCommand& command) const;

private:
  sycl::queue queue_;
};

[[noreturn]] void refuse_graph_use(Report report, source_location where);

} // namespace candor::runtime
