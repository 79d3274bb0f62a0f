// The edges between held commands, and the count of held commands by epoch (memory/epochs.hpp).
//
// A held node waits for one dependency at a time: it is in the list of waiters of the first dependency that is held.
// When that hold ends, the node moves on to its next held dependency, or becomes ready. So each edge is visited once,
// and nothing is allocated.
#pragma once

#include "runtime/streams/node.hpp"

#include <functional>
#include <mutex>
#include <span>

namespace candor::runtime {

/// Guards the edges of all submitted nodes, and the segments of all buffers. No driver is called under it. The
/// functions of this file take it themselves.
inline std::mutex graph_mutex;

/// Makes the node wait for its held dependencies. Returns false if it has none, and so is ready.
bool hold_for_dependencies(Node& node);

/// Says which threads may take a node that is ready, but would block the thread that has made it so.
enum class Takers { worker, worker_or_waiter };

/// Counts such a node as held.
void hold_for_worker(Node& node, Takers takers);

/// Takes a node that was held for a worker or a waiter. Only the first call returns true.
bool claim(Node& node);

/// Claims the node, or the one at the end of the short chain of nodes that it is held behind. Returns null if it
/// cannot.
NodeRef claim_holder_of(const Node& node);

/// Ends the node's hold and drops its edges. The nodes that were held only by it are added to `ready`.
void release_waiters(Node& node, NodeList& ready) noexcept;

std::vector<NodeRef> dependencies_of(const Node& node);

/// Searches the held nodes among `nodes`, and all that they are held behind. Returns null if none is wanted.
NodeRef find_held(std::span<const NodeRef> nodes, const std::function<bool(const Node&)>& is_wanted);

/// Begins a new epoch, and returns it.
uint64_t begin_epoch();

/// Returns whether a command of the epochs [first, end) is held, other than `except`, which may be null.
bool has_held_command(uint64_t first, uint64_t end, const Node* except);

} // namespace candor::runtime
