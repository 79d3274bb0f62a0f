// A native command is a host task that only puts work on its queue's native stream. So the host need wait neither for
// the command's dependencies nor for that work: the stream orders both.
#pragma once

#include "runtime/streams/node.hpp"

namespace candor::runtime {

/// Returns whether the node is a native command that can run that way. One that is profiled or observed runs as a plain
/// host task, since its start and its end have to be known.
bool can_enqueue_natively(const Node& node);

/// Calls the command's function, and issues the node behind the work that this has enqueued. The node must be ready.
void enqueue_natively(Node& node);

} // namespace candor::runtime
