#include "runtime/scheduling/graph.hpp"

#include "runtime/memory/epochs.hpp"

#include <map>
#include <unordered_set>

namespace candor::runtime {
namespace {

/// The number of held commands of each epoch that has any. The current epoch always has an entry, so that counting a
/// command allocates nothing.
struct HeldCounts : std::map<uint64_t, size_t> {};

// These three need `graph_mutex`.

void count_held(Node& node) noexcept {
  if (node.edges.epoch != 0 || current_epoch == 0) return;
  node.edges.epoch = current_epoch;
  ++never_destroyed<HeldCounts>().rbegin()->second;
}

void uncount_held(Node& node) noexcept {
  const uint64_t epoch = std::exchange(node.edges.epoch, 0);
  if (epoch == 0) return;
  HeldCounts& counts = never_destroyed<HeldCounts>();
  const auto entry = counts.find(epoch);
  --entry->second;
  if (entry->second == 0 && epoch != current_epoch) counts.erase(entry);
}

/// Makes a node wait for the next of its dependencies that is held. Returns false if there is none.
bool await_next(Node& node) {
  Node::Edges& edges = node.edges;
  for (; edges.next_dependency < edges.dependencies.size(); ++edges.next_dependency) {
    Node& dependency = *edges.dependencies[edges.next_dependency];
    if (!dependency.is_held()) continue;
    dependency.edges.waiters.push(NodeRef(&node));
    return true;
  }
  return false;
}

} // namespace

bool hold_for_dependencies(Node& node) {
  const std::lock_guard lock(graph_mutex);
  if (!await_next(node)) return false;
  count_held(node);
  return true;
}

void hold_for_worker(Node& node, Takers takers) {
  const std::lock_guard lock(graph_mutex);
  node.edges.is_unclaimed = takers == Takers::worker_or_waiter;
  count_held(node);
}

bool claim(Node& node) {
  const std::lock_guard lock(graph_mutex);
  return std::exchange(node.edges.is_unclaimed, false);
}

NodeRef claim_holder_of(const Node& node) {
  constexpr int max_chain = 16;
  const std::lock_guard lock(graph_mutex);
  Node* holder = const_cast<Node*>(&node);
  for (int length = 0; length < max_chain && !holder->operation().runs_on_host(); ++length) {
    Node::Edges& edges = holder->edges;
    if (std::exchange(edges.is_unclaimed, false)) return NodeRef(holder);
    if (edges.next_dependency >= edges.dependencies.size()) break;
    holder = edges.dependencies[edges.next_dependency].get();
    if (!holder->is_held()) break;
  }
  return {};
}

void release_waiters(Node& node, NodeList& ready) noexcept {
  {
    const std::lock_guard lock(graph_mutex);
    uncount_held(node);
    node.end_hold();
    node.edges.dependencies.clear();
    while (NodeRef waiter = node.edges.waiters.pop())
      if (!await_next(*waiter)) ready.push(std::move(waiter));
  }
  node.wake_waiting_threads();
}

std::vector<NodeRef> dependencies_of(const Node& node) {
  const std::lock_guard lock(graph_mutex);
  return node.edges.dependencies;
}

NodeRef find_held(std::span<const NodeRef> nodes, const std::function<bool(const Node&)>& is_wanted) {
  std::vector<NodeRef> reached(nodes.begin(), nodes.end());
  std::unordered_set<const Node*> seen;
  for (size_t next = 0; next < reached.size(); ++next) {
    NodeRef node = reached[next];
    if (!node->is_held()) continue;
    if (is_wanted(*node)) return node;
    // The thread that makes a host accessor may still be adding its dependencies.
    if (node->operation().is<HostAccessor>()) continue;
    for (NodeRef& dependency : dependencies_of(*node))
      if (seen.insert(dependency.get()).second) reached.push_back(std::move(dependency));
  }
  return {};
}

uint64_t begin_epoch() {
  HeldCounts& counts = never_destroyed<HeldCounts>();
  const std::lock_guard lock(graph_mutex);
  const uint64_t next = current_epoch + 1;
  if (counts.empty() || counts.rbegin()->second != 0) {
    counts.emplace_hint(counts.end(), next, 0);
  } else { // The ending epoch has no held command, so the new one takes over its entry.
    auto entry = counts.extract(std::prev(counts.end()));
    entry.key() = next;
    counts.insert(counts.end(), std::move(entry));
  }
  current_epoch = next;
  return next;
}

bool has_held_command(uint64_t first, uint64_t end, const Node* except) {
  const HeldCounts& counts = never_destroyed<HeldCounts>();
  const std::lock_guard lock(graph_mutex);
  for (auto entry = counts.lower_bound(first); entry != counts.end() && entry->first < end; ++entry) {
    const size_t ignored = except && except->edges.epoch == entry->first ? 1 : 0;
    if (entry->second > ignored) return true;
  }
  return false;
}

} // namespace candor::runtime
