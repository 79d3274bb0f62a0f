// Detects waits that can never end: for a command behind the calling thread's own host accessor, or behind the host
// task that the calling thread is running.
#pragma once

#include "runtime/streams/node.hpp"

#include <span>

namespace candor::runtime {

/// This counts the process's live host accessors. Without any, a wait need not search the graph.
inline std::atomic<size_t> host_accessor_count = 0;

enum class OnDeadlock { warn, raise };

/// Call this before waiting for a command. If a host accessor that this thread has made holds the command back for some
/// seconds, it only warns, since the accessor may have been handed to another thread. It throws once no other thread
/// can end the accessor, and in checked mode at once.
void check_for_own_accessor(Node& node, source_location where, OnDeadlock action = OnDeadlock::raise);

/// Returns whether one of the commands is the host task that this thread is running, or is held behind it.
bool follows_own_task(std::span<const NodeRef> nodes);

/// Throws if `follows_own_task` is true. Call it before waiting for the commands.
void refuse_wait_for_own_task(std::span<const NodeRef> nodes, source_location where);

/// Takes a queue's held commands, oldest first. If this thread is running one of them, this removes that task and all
/// later commands, except those that the task has submitted.
void leave_out_own_task(std::vector<NodeRef>& held);

} // namespace candor::runtime
