// A modifiable graph: its nodes and edges, and the queues that record into it. `graph_edit_mutex` guards all of it.
#pragma once

#include "runtime/api/graph/drafts.hpp"

#include <sycl/ext/oneapi/experimental/graph/node.hpp>

#include <map>

namespace candor::runtime {

using NodeType = sycl::ext::oneapi::experimental::node_type;

NodeType type_of(const RecordedCommand& command);

/// The commands that a node can run. There are several only for a `dynamic_command_group`.
class CommandChoices {
public:
  const Command& active() const { return drafts[active_index].command; }

  uint64_t graph_id = 0;
  std::vector<Draft> drafts;
  size_t active_index = 0;
};

class GraphNode {
public:
  uint64_t graph_id = 0;
  size_t index = 0;
  std::shared_ptr<CommandChoices> choices;
  std::vector<size_t> predecessors; ///< These two hold indices of the graph's nodes.
  std::vector<size_t> successors;
  std::weak_ptr<CommandGraph> graph;
};

class CommandGraph final : public Recorder, public std::enable_shared_from_this<CommandGraph> {
public:
  using Nodes = std::vector<std::shared_ptr<GraphNode>>;

  CommandGraph(const sycl::context& context, const sycl::device& device, sycl::property_list properties,
               source_location where);
  CommandGraph(const CommandGraph&) = delete;
  CommandGraph& operator=(const CommandGraph&) = delete;
  ~CommandGraph() override;

  // These take the mutex.
  void begin_recording(Queue& queue, source_location where);
  void end_recording(Queue& queue, source_location where);
  void end_recording();
  sycl::event record(CommandGroup& group) override;
  std::optional<sycl::event> last_event_of(Queue& queue);

  /// Adds a node after those that its commands and `properties` ask for.
  std::shared_ptr<GraphNode> add(std::shared_ptr<CommandChoices> choices, const sycl::property_list& properties,
                                 source_location where);
  void make_edge(const GraphNode& earlier, const GraphNode& later, source_location where);

  /// Throws if a queue is recording a command that uses the buffer, which the host would then miss.
  static void check_host_access(const Storage& storage, source_location where);

  /// Throws if the command uses a buffer without the graph's permission.
  void check_buffers(const RecordedCommand& command, source_location where) const;

  const uint64_t id;
  const Drafts drafts;
  Nodes nodes;

private:
  /// What the next command of a queue has to follow.
  struct QueueOrder {
    bool is_recording = false;
    std::optional<size_t> last; ///< This is the last node of an in-order queue, or the last barrier of another.
    std::vector<size_t> since_barrier;
  };

  struct BufferAccess {
    size_t node;
    size_t begin;
    size_t end;
    bool writes;
  };

  void start(Queue& queue, source_location where);
  bool is_recording() const;
  void refuse_while_recording(const char* function, source_location where) const;
  size_t index_of(const GraphNode& node, source_location where) const;
  std::vector<size_t> predecessors_of(const Draft& draft, source_location where) const;
  std::shared_ptr<GraphNode> append(std::shared_ptr<CommandChoices> choices, const std::vector<size_t>& predecessors);
  void link(size_t earlier, size_t later);
  bool reaches(size_t from, size_t to) const;
  sycl::event event_of(size_t node, const Queue& queue);

  const sycl::property_list properties_;
  std::map<std::weak_ptr<Queue>, QueueOrder, std::owner_less<>> queues_;
  std::map<const Storage*, std::vector<BufferAccess>> accesses_;
};

} // namespace candor::runtime
