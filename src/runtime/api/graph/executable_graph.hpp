// A finalized graph. Its nodes are put in an order that respects their edges. Where the driver has graphs, each run of
// neighbours that need no host thread becomes one native graph. A submission then replays the resulting *steps*: each
// goes to the queue as an ordinary command, between two markers.
#pragma once

#include "runtime/api/graph/command_graph.hpp"

namespace candor::runtime {

class ExecutableGraph final : public Recorder {
public:
  ExecutableGraph(const CommandGraph& source, const sycl::property_list& properties, source_location where);

  void update(std::span<const sycl::ext::oneapi::experimental::node> changed, source_location where);
  void update(const CommandGraph& source, source_location where);

  /// Runs the graph in place of the command group, which has named it as its action.
  sycl::event record(CommandGroup& group) override;

  const Drafts drafts;

  struct Step {
    Command command;
    std::vector<size_t> predecessors;
  };
  using Steps = std::vector<Step>;

private:
  struct Plan {
    Steps nodes;    ///< These are in the order of the modifiable graph.
    Steps expanded; ///< These follow their predecessors, and the nodes of subgraphs are among them.
    Steps steps;
    std::vector<size_t> leaves; ///< No step follows these.
    std::vector<Command> users_of_buffers;
  };

  Steps snapshot_of(const CommandGraph& source) const;
  void set_nodes(Steps nodes, source_location where);
  std::shared_ptr<const Plan> plan() const;
  void check_updatable(source_location where) const;

  const uint64_t source_id_;
  const bool is_updatable_;
  mutable std::mutex mutex_; ///< This guards the pointer `plan_`.
  std::shared_ptr<const Plan> plan_;
  std::recursive_mutex submission_mutex_; ///< This guards `last_run_`. A submission may destroy the user's objects.
  NodeRef last_run_;
};

} // namespace candor::runtime
