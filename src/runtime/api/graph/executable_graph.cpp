#include "runtime/api/graph/executable_graph.hpp"

#include "diagnostic/log.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/base/check_mode.hpp"
#include "runtime/streams/native_graph.hpp"

#include <algorithm>
#include <queue>

namespace candor::runtime {
namespace {

using Step = ExecutableGraph::Step;
using Steps = ExecutableGraph::Steps;

/// Returns the positions of the nodes, with each after its predecessors and otherwise in their own order.
std::vector<size_t> topological_order(const Steps& nodes, source_location where) {
  std::vector<std::vector<size_t>> successors(nodes.size());
  std::vector<size_t> waits(nodes.size());
  std::priority_queue<size_t, std::vector<size_t>, std::greater<>> ready;
  for (size_t node = 0; node < nodes.size(); ++node) {
    for (const size_t earlier : nodes[node].predecessors) successors[earlier].push_back(node);
    waits[node] = nodes[node].predecessors.size();
    if (waits[node] == 0) ready.push(node);
  }
  std::vector<size_t> order;
  while (!ready.empty()) {
    order.push_back(ready.top());
    ready.pop();
    for (const size_t next : successors[order.back()])
      if (--waits[next] == 0) ready.push(next);
  }
  if (order.size() < nodes.size())
    refuse_graph_use(Report(Code::bad_graph, "the graph has a cycle")
                         .fix("make it without no_cycle_check, to see which edge closes the cycle"),
                     where);
  return order;
}

std::vector<size_t> leaves_of(const Steps& steps) {
  std::vector<bool> is_followed(steps.size());
  for (const Step& step : steps)
    for (const size_t earlier : step.predecessors) is_followed[earlier] = true;
  std::vector<size_t> leaves;
  for (size_t step = 0; step < steps.size(); ++step)
    if (!is_followed[step]) leaves.push_back(step);
  return leaves;
}

/// Returns a command that only takes the place of another in the order.
Command marker_for(const RecordedCommand& command) {
  return std::make_shared<const RecordedCommand>(RecordedCommand{
      .name = command.name, .where = command.where, .requirements = command.requirements, .buffers = command.buffers});
}

/// Appends the steps of a subgraph after the last of `steps`, and a marker after them.
void append_subgraph(Steps& steps, const Steps& inner) {
  const size_t first = steps.size();
  const auto shifted = [&](std::vector<size_t> positions) {
    for (size_t& position : positions) position += first;
    return positions.empty() ? std::vector{first - 1} : positions;
  };
  for (const Step& step : inner) steps.push_back({step.command, shifted(step.predecessors)});
  steps.push_back({steps[first - 1].command, shifted(leaves_of(inner))});
}

/// Merges neighbouring steps into native graphs.
class Merger {
public:
  Merger(const Drafts& drafts, const Steps& steps) : steps_(steps) {
    for (const Step& step : steps) {
      NodeRef built = drafts.build(*step.command);
      // The tools follow each command on its own.
      if (commands_are_followed || !NativeGraph::can_hold(*built)) built = {};
      built_.push_back(std::move(built));
    }
  }

  Steps merged() && {
    while (step_of_.size() < steps_.size()) {
      const size_t begin = step_of_.size();
      size_t end = begin;
      while (end < steps_.size() && built_[end]) ++end;
      if (const Command native = end - begin > 1 ? capture(begin, end) : nullptr)
        add(native, end);
      else
        for (size_t step = begin; step < std::max(end, begin + 1); ++step) add(steps_[step].command, step + 1);
    }
    return std::move(merged_);
  }

private:
  /// Adds a command that stands for the next steps up to `end`.
  void add(Command command, size_t end) {
    const size_t begin = step_of_.size();
    std::vector<size_t> predecessors;
    for (size_t step = begin; step < end; ++step)
      for (const size_t earlier : steps_[step].predecessors)
        if (earlier < begin) predecessors.push_back(step_of_[earlier]);
    std::ranges::sort(predecessors);
    predecessors.erase(std::ranges::unique(predecessors).begin(), predecessors.end());
    step_of_.resize(end, merged_.size());
    merged_.push_back({std::move(command), std::move(predecessors)});
  }

  /// Returns null if the driver refuses. The steps then run one by one, where a real failure shows with its node.
  Command capture(size_t begin, size_t end) const {
    RecordedCommand command{.name = "graph", .where = steps_[begin].command->where};
    std::vector<NativeGraph::Part> parts;
    for (size_t step = begin; step < end; ++step) {
      NativeGraph::Part& part = parts.emplace_back(NativeGraph::Part{built_[step], {}});
      for (const size_t earlier : steps_[step].predecessors)
        if (earlier >= begin) part.predecessors.push_back(earlier - begin);
      add_requirements(command, *steps_[step].command);
    }
    try {
      Device& device = *built_[begin]->operation().device;
      // A driver may block while it frees the graph, and a stream drops its copy under a lock.
      command.kind = GraphLaunch{destroyed_on_worker(std::make_shared<NativeGraph>(device, std::move(parts)), nullptr)};
    } catch (const sycl::exception& refusal) {
      log::at(log::Level::info, "the nodes of a graph will be submitted one by one: {}", refusal.what());
      return nullptr;
    }
    return std::make_shared<const RecordedCommand>(std::move(command));
  }

  static void add_requirements(RecordedCommand& all, const RecordedCommand& part) {
    for (size_t index = 0; index < part.requirements.size(); ++index) {
      const Requirement& need = part.requirements[index];
      const auto same = std::ranges::find_if(all.requirements, [&](const Requirement& other) {
        return other.storage == need.storage && other.begin == need.begin && other.end == need.end;
      });
      if (same == all.requirements.end()) {
        all.requirements.push_back(need);
        all.buffers.push_back(part.buffers[index]);
      } else {
        same->needs_contents |= need.needs_contents;
        same->writes |= need.writes;
      }
    }
  }

  const Steps& steps_;
  std::vector<NodeRef> built_;  ///< This is null for a step that cannot be a part of a native graph.
  std::vector<size_t> step_of_; ///< This has the place in `merged_` of each step so far.
  Steps merged_;
};

NodeRef node_of(const sycl::event& event) { return NodeRef(detail::private_access::impl(event)); }

bool is_chain(const Steps& steps) {
  for (size_t step = 1; step < steps.size(); ++step)
    if (std::ranges::count(steps[step].predecessors, step - 1) == 0) return false;
  return true;
}

} // namespace

ExecutableGraph::ExecutableGraph(const CommandGraph& source, const sycl::property_list& properties,
                                 source_location where)
    : drafts(source.drafts), source_id_(source.id),
      is_updatable_(properties.has_property<sycl::ext::oneapi::experimental::property::graph::updatable>()) {
  set_nodes(snapshot_of(source), where);
}

Steps ExecutableGraph::snapshot_of(const CommandGraph& source) const {
  Steps nodes;
  {
    const std::lock_guard lock(graph_edit_mutex);
    for (const std::shared_ptr<GraphNode>& node : source.nodes)
      nodes.push_back({node->choices->active(), node->predecessors});
  }
  for (size_t index = 0; index < nodes.size(); ++index)
    nodes[index].command = drafts.snapshot(*nodes[index].command, index);
  return nodes;
}

void ExecutableGraph::set_nodes(Steps nodes, source_location where) {
  Plan fresh{.nodes = std::move(nodes)};
  std::vector<size_t> end_of(fresh.nodes.size());
  for (const size_t node : topological_order(fresh.nodes, where)) {
    Step step = fresh.nodes[node];
    const std::shared_ptr<ExecutableGraph> subgraph = step.command->use.subgraph;
    for (size_t& earlier : step.predecessors) earlier = end_of[earlier];
    if (subgraph || std::holds_alternative<Barrier>(step.command->kind)) step.command = marker_for(*step.command);
    fresh.expanded.push_back(std::move(step));
    if (subgraph) append_subgraph(fresh.expanded, subgraph->plan()->expanded);
    end_of[node] = fresh.expanded.size() - 1;
  }
  fresh.steps = Merger(drafts, fresh.expanded).merged();
  fresh.leaves = leaves_of(fresh.steps);
  for (const Step& step : fresh.expanded)
    if (!step.command->buffers.empty()) fresh.users_of_buffers.push_back(step.command);
  auto replaced = std::make_shared<const Plan>(std::move(fresh));
  const std::lock_guard lock(mutex_);
  plan_.swap(replaced);
}

std::shared_ptr<const ExecutableGraph::Plan> ExecutableGraph::plan() const {
  const std::lock_guard lock(mutex_);
  return plan_;
}

void ExecutableGraph::check_updatable(source_location where) const {
  if (!is_updatable_)
    refuse_graph_use(Report(Code::bad_graph, "the executable graph cannot be updated")
                         .fix("pass property::graph::updatable to finalize"),
                     where);
}

void ExecutableGraph::update(std::span<const sycl::ext::oneapi::experimental::node> changed, source_location where) {
  check_updatable(where);
  const std::lock_guard one_at_a_time(submission_mutex_);
  Steps nodes = plan()->nodes;
  for (const auto& handle : changed) {
    const GraphNode& node = impl(handle);
    const Command command = [&] {
      const std::lock_guard lock(graph_edit_mutex);
      return node.choices->active();
    }();
    if (node.graph_id != source_id_ || node.index >= nodes.size())
      refuse_graph_use(Report(Code::bad_graph, "the node is no part of the executable graph")
                           .note("node", "added at {}", candor::describe(command->where))
                           .fix("finalize the node's graph again"),
                       where);
    nodes[node.index].command = drafts.snapshot(*command, node.index);
  }
  set_nodes(std::move(nodes), where);
}

void ExecutableGraph::update(const CommandGraph& source, source_location where) {
  check_updatable(where);
  const auto refuse = [&](Report report) { refuse_graph_use(report.fix("finalize the new graph instead"), where); };
  if (!drafts.has_device_of(source.drafts))
    refuse(Report(Code::bad_graph, "the new graph has another context or another device"));
  const std::lock_guard one_at_a_time(submission_mutex_);
  const std::shared_ptr<const Plan> old = plan();
  Steps nodes = snapshot_of(source);
  if (nodes.size() != old->nodes.size())
    refuse(Report(Code::bad_graph, "the new graph has {} nodes, and the old one {}", nodes.size(), old->nodes.size()));
  for (size_t index = 0; index < nodes.size(); ++index) {
    const Step& before = old->nodes[index];
    if (type_of(*nodes[index].command) != type_of(*before.command) ||
        !std::ranges::is_permutation(nodes[index].predecessors, before.predecessors))
      refuse(Report(Code::bad_graph, "node {} has another type or other edges in the new graph", index)
                 .note("old", "{}", candor::describe(before.command->where))
                 .note("new", "{}", candor::describe(nodes[index].command->where)));
  }
  set_nodes(std::move(nodes), where);
}

sycl::event ExecutableGraph::record(CommandGroup& group) {
  Queue& queue = group.queue();
  const source_location where = group.operation().where;
  const std::lock_guard lock(submission_mutex_);
  const std::shared_ptr<const Plan> own = plan();
  // A destroyed buffer is found before any step has been submitted.
  for (const Command& command : own->users_of_buffers) CommandGroup::check_buffers_live(*command);

  // An in-order queue would hide a missing edge from checked mode, though a native graph does not.
  const bool shows_races = checking() && queue.streams.in_order && !is_chain(own->steps);
  Queue& inner = shows_races ? queue.unordered_twin() : queue;
  if (last_run_) group.node().edges.dependencies.push_back(last_run_);
  const NodeRef start = last_run_ = node_of(group.submit_to_queue());

  std::vector<NodeRef> submitted;
  const auto open_after = [&](Queue& target, std::span<const size_t> steps, bool needs_edges) {
    OpenCommandGroup next(CommandGroup::open(target, {}, where));
    std::vector<NodeRef>& dependencies = next->node().edges.dependencies;
    if (needs_edges && steps.empty()) dependencies.push_back(start);
    for (const size_t earlier : needs_edges ? steps : std::span<const size_t>())
      dependencies.push_back(submitted[earlier]);
    return next;
  };
  for (const Step& step : own->steps) {
    const OpenCommandGroup next = open_after(inner, step.predecessors, !inner.streams.in_order);
    next->restore(*step.command);
    NodeRef node = node_of(next->submit_to_queue());
    if (!inner.streams.in_order) submitted.push_back(std::move(node));
  }

  const OpenCommandGroup end = open_after(queue, own->leaves, !inner.streams.in_order);
  Operation& operation = end->begin_action("end of graph", where);
  if (shows_races) {
    // A host thread waits for each step, since no wait for the user's queue would notice their findings.
    end->node().edges.dependencies = submitted;
    operation.kind = HostTask{.call = [](void*, RunningTask*) {}, .interoperates = false};
  } else if (queue.is_profiled) {
    operation.kind =
        GraphEnd{std::make_shared<const sycl::event>(detail::private_access::make<sycl::event>(start.get()))};
  }
  sycl::event done = end->submit_to_queue();
  last_run_ = node_of(done);
  return done;
}

} // namespace candor::runtime
