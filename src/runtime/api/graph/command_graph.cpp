#include "runtime/api/graph/command_graph.hpp"

#include "runtime/api/handles.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace candor::runtime {
namespace {

namespace graph_property = sycl::ext::oneapi::experimental::property::graph;
namespace node_property = sycl::ext::oneapi::experimental::property::node;

std::atomic<uint64_t> graph_count = 0;

/// These are the graphs that any queue has recorded into.
std::set<const CommandGraph*>& recorded_graphs() { return never_destroyed<std::set<const CommandGraph*>>(); }

} // namespace

NodeType type_of(const RecordedCommand& command) {
  if (command.use.subgraph) return NodeType::subgraph;
  if (command.launch.is_captured) return NodeType::kernel;
  constexpr std::pair<std::string_view, NodeType> types[] = {
      {"memcpy", NodeType::memcpy},        {"copy", NodeType::memcpy},
      {"update_host", NodeType::memcpy},   {"memset", NodeType::memset},
      {"fill", NodeType::memfill},         {"prefetch", NodeType::prefetch},
      {"mem_advise", NodeType::memadvise}, {"barrier", NodeType::ext_oneapi_barrier},
      {"host_task", NodeType::host_task},  {"native command", NodeType::native_command}};
  for (const auto& [name, type] : types)
    if (command.name && name == command.name) return type;
  return NodeType::empty;
}

CommandGraph::CommandGraph(const sycl::context& context, const sycl::device& device, sycl::property_list properties,
                           source_location where)
    : id(++graph_count), drafts(context, device, where), properties_(std::move(properties)) {}

CommandGraph::~CommandGraph() {
  end_recording();
  const std::lock_guard lock(graph_edit_mutex);
  recorded_graphs().erase(this);
}

void CommandGraph::start(Queue& queue, source_location where) {
  drafts.check_queue(queue, where);
  if (queue.is_recording())
    refuse_graph_use(
        queue.device.about(
            Report(Code::bad_graph, "the queue is already recording into a graph").fix("call end_recording first")),
        where);
  QueueOrder& order = queues_[queue.weak_from_this()];
  recorded_graphs().insert(this);
  queue.set_recorder(weak_from_this());
  order.is_recording = true;
}

void CommandGraph::begin_recording(Queue& queue, source_location where) {
  const std::lock_guard lock(graph_edit_mutex);
  start(queue, where);
}

void CommandGraph::end_recording(Queue& queue, source_location where) {
  const std::lock_guard lock(graph_edit_mutex);
  if (const auto own = queues_.find(queue.weak_from_this()); own != queues_.end() && own->second.is_recording) {
    own->second.is_recording = false;
    queue.stop_recording();
  } else if (queue.is_recording()) {
    refuse_graph_use(queue.device.about(Report(Code::bad_graph, "the queue is recording into another graph")
                                            .fix("call end_recording on queue.ext_oneapi_get_graph()")),
                     where);
  }
}

void CommandGraph::end_recording() {
  // The last copy of a queue calls the user's handler, so none is dropped under the mutex.
  for (auto next = std::weak_ptr<Queue>();;) {
    std::shared_ptr<Queue> queue;
    const std::lock_guard lock(graph_edit_mutex);
    const auto entry = queues_.upper_bound(next);
    if (entry == queues_.end()) return;
    next = entry->first;
    queue = next.lock();
    if (std::exchange(entry->second.is_recording, false) && queue) queue->stop_recording();
  }
}

bool CommandGraph::is_recording() const {
  return std::ranges::any_of(queues_,
                             [](const auto& entry) { return entry.second.is_recording && !entry.first.expired(); });
}

void CommandGraph::refuse_while_recording(const char* function, source_location where) const {
  if (is_recording())
    refuse_graph_use(Report(Code::bad_graph, "{} is called while a queue is recording into the graph", function)
                         .fix("call end_recording first"),
                     where);
}

void CommandGraph::check_buffers(const RecordedCommand& command, source_location where) const {
  if (!command.buffers.empty() && !properties_.has_property<graph_property::assume_buffer_outlives_graph>())
    refuse_graph_use(Report(Code::bad_graph, "a node uses a buffer, which the graph does not keep alive")
                         .fix("make the graph with property::graph::assume_buffer_outlives_graph, or use USM"),
                     where);
}

void CommandGraph::check_host_access(const Storage& storage, source_location where) {
  if (graph_count.load(std::memory_order_relaxed) == 0) return;
  const std::lock_guard lock(graph_edit_mutex);
  for (const CommandGraph* graph : recorded_graphs())
    if (graph->accesses_.contains(&storage) && graph->is_recording())
      refuse_graph_use(Report(Code::bad_graph, "the host accesses a buffer whose commands are only being recorded")
                           .fix("call end_recording, and submit the finalized graph first"),
                       where);
}

size_t CommandGraph::index_of(const GraphNode& node, source_location where) const {
  if (node.graph_id != id)
    refuse_graph_use(Report(Code::bad_graph, "the node belongs to another graph")
                         .note("node", "added at {}", candor::describe(node.choices->active()->where))
                         .fix("finalize the other graph, and add it with handler::ext_oneapi_graph"),
                     where);
  return node.index;
}

/// Returns the nodes that a command follows because of its events and its buffers, in ascending order.
std::vector<size_t> CommandGraph::predecessors_of(const Draft& draft, source_location where) const {
  std::set<size_t> found;
  for (const NodeRef& dependency : draft.dependencies) {
    const Recorded* recorded = dependency->operation().as<Recorded>();
    if (!recorded || recorded->graph_id != id)
      refuse_graph_use(Report(Code::bad_graph, "a node depends on an event from outside its graph")
                           .note("event", "submitted at {}", candor::describe(dependency->operation().where))
                           .fix("wait for that event before recording, or pass it when you submit the graph"),
                       where);
    found.insert(recorded->node);
  }
  for (const Requirement& need : draft.command->requirements) {
    const auto earlier = accesses_.find(need.storage);
    if (earlier == accesses_.end()) continue;
    for (const BufferAccess& access : std::views::reverse(earlier->second)) {
      if ((access.writes || need.writes) && access.begin < need.end && need.begin < access.end)
        found.insert(access.node);
      if (access.writes && access.begin <= need.begin && need.end <= access.end) break; // That one follows the rest.
    }
  }
  return {found.begin(), found.end()};
}

void CommandGraph::link(size_t earlier, size_t later) {
  if (std::ranges::count(nodes[later]->predecessors, earlier) != 0) return;
  nodes[later]->predecessors.push_back(earlier);
  nodes[earlier]->successors.push_back(later);
}

std::shared_ptr<GraphNode> CommandGraph::append(std::shared_ptr<CommandChoices> choices,
                                                const std::vector<size_t>& predecessors) {
  const size_t index = nodes.size();
  nodes.push_back(std::make_shared<GraphNode>(GraphNode{id, index, std::move(choices), {}, {}, weak_from_this()}));
  for (const size_t earlier : predecessors) link(earlier, index);
  for (Draft& draft : nodes.back()->choices->drafts)
    for (const Requirement& need : draft.command->requirements)
      accesses_[need.storage].push_back({index, need.begin, need.end, need.writes});
  return nodes.back();
}

std::shared_ptr<GraphNode> CommandGraph::add(std::shared_ptr<CommandChoices> choices,
                                             const sycl::property_list& properties, source_location where) {
  const std::shared_ptr<CommandChoices> kept = choices; // It may hold the user's objects, so it outlives the lock.
  const std::lock_guard lock(graph_edit_mutex);
  refuse_while_recording("add", where);
  if (choices->graph_id != id)
    refuse_graph_use(Report(Code::bad_graph, "the dynamic_command_group was made for another graph")
                         .fix("add it to the graph that its constructor was given"),
                     where);
  std::vector<size_t> predecessors = predecessors_of(choices->drafts[0], where);
  for (const Draft& draft : choices->drafts) {
    check_buffers(*draft.command, where);
    if (predecessors_of(draft, where) != predecessors)
      refuse_graph_use(Report(Code::bad_graph, "the command groups of one node depend on different nodes")
                           .note("differs", "{}", candor::describe(draft.command->where))
                           .fix("give all of them the same events, and accessors to the same buffers"),
                       where);
  }
  if (properties.has_property<node_property::depends_on>()) {
    const auto named = properties.get_property<node_property::depends_on>();
    for (const auto& node : named.get_dependencies()) predecessors.push_back(index_of(impl(node), where));
  }
  if (properties.has_property<node_property::depends_on_all_leaves>())
    for (const std::shared_ptr<GraphNode>& node : nodes)
      if (node->successors.empty()) predecessors.push_back(node->index);
  return append(std::move(choices), predecessors);
}

sycl::event CommandGraph::record(CommandGroup& group) {
  Queue& queue = group.queue();
  const source_location where = group.operation().where;
  drafts.check_queue(queue, where);
  const auto choices = std::make_shared<CommandChoices>(CommandChoices{id, {drafts.draft(group)}});
  const RecordedCommand& command = *choices->active();
  check_buffers(command, where);

  const std::lock_guard lock(graph_edit_mutex);
  std::vector<size_t> predecessors = predecessors_of(choices->drafts[0], where);
  QueueOrder& order = queues_[queue.weak_from_this()];
  // A queue joins the recording when one of its commands depends on a recorded event.
  if (!order.is_recording && !is_recording()) refuse_recorded_event("depend on", where);
  if (!order.is_recording) start(queue, where);

  const Barrier* barrier = std::get_if<Barrier>(&command.kind);
  if (order.last) predecessors.push_back(*order.last);
  if (barrier && barrier->waits_for_queue)
    for (const size_t earlier : std::exchange(order.since_barrier, {})) predecessors.push_back(earlier);
  const size_t index = append(choices, predecessors)->index;
  if (queue.streams.in_order || barrier)
    order.last = index;
  else
    order.since_barrier.push_back(index);
  return event_of(index, queue);
}

sycl::event CommandGraph::event_of(size_t node, const Queue& queue) {
  const NodeRef stand_in = queue.make_node(nodes[node]->choices->active()->where);
  stand_in->draft().kind = Recorded{weak_from_this(), id, node};
  stand_in->end_hold();
  return detail::private_access::make<sycl::event>(stand_in.get());
}

std::optional<sycl::event> CommandGraph::last_event_of(Queue& queue) {
  const std::lock_guard lock(graph_edit_mutex);
  const std::optional<size_t> last = queues_[queue.weak_from_this()].last;
  return last ? std::optional(event_of(*last, queue)) : std::nullopt;
}

bool CommandGraph::reaches(size_t from, size_t to) const {
  std::set<size_t> seen{from};
  for (std::vector<size_t> open{from}; !open.empty();) {
    const size_t node = open.back();
    open.pop_back();
    if (node == to) return true;
    for (const size_t next : nodes[node]->successors)
      if (seen.insert(next).second) open.push_back(next);
  }
  return false;
}

void CommandGraph::make_edge(const GraphNode& earlier, const GraphNode& later, source_location where) {
  const std::lock_guard lock(graph_edit_mutex);
  refuse_while_recording("make_edge", where);
  const size_t from = index_of(earlier, where);
  const size_t to = index_of(later, where);
  if (from == to || (!properties_.has_property<graph_property::no_cycle_check>() && reaches(to, from)))
    refuse_graph_use(Report(Code::bad_graph, "an edge from node {} to node {} would close a cycle", from, to)
                         .note("from", "added at {}", candor::describe(earlier.choices->active()->where))
                         .note("to", "added at {}", candor::describe(later.choices->active()->where))
                         .fix("submit the graph several times to repeat its work"),
                     where);
  link(from, to);
}

} // namespace candor::runtime
