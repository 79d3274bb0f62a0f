#include "runtime/streams/native_command.hpp"

#include "runtime/streams/running_task.hpp"

namespace candor::runtime {
namespace {

/// Makes whatever goes on the queue's native stream from now on wait for the node's dependencies.
void order_stream_after_dependencies(const Node& node) {
  StreamGroup& streams = *node.destination;
  for (const NodeRef& dependency : node.edges.dependencies)
    if (dependency->stream && !dependency->stream->device.shares_events_with(streams.device))
      wait_for_device(*dependency);

  const NodeRef marker = Node::make(node.operation().where);
  marker->draft().device = &streams.device;
  marker->errors = node.errors;
  marker->edges.dependencies = node.edges.dependencies;
  const auto end_hold = [](Node* issued) {
    issued->edges.dependencies.clear();
    issued->end_hold(); // Even after a failure it may be the stream's last command, which others can depend on.
  };
  const std::unique_ptr<Node, decltype(end_hold)> ending(marker.get(), end_hold);
  streams.issue(*marker, StreamGroup::Blocking::allowed);
  // In a Level Zero list that is not in order, this is also the barrier that the user's work needs.
  marker->stream->event_after(*marker);
}

} // namespace

bool can_enqueue_natively(const Node& node) {
  const HostTask* task = node.operation().as<HostTask>();
  return task && task->is_native_command && node.operation().device->adapter.interop && !node.is_profiled &&
         !node.observer;
}

void enqueue_natively(Node& node) {
  RunningTask task(node);
  Stream& stream = task.share_stream();
  order_stream_after_dependencies(node);
  task.call();
  try {
    node.destination->issue(node, StreamGroup::Blocking::allowed);
  } catch (...) {
    stream.wait_for_users_work(); // Nothing else would keep the command's buffers alive for that work.
    throw;
  }
}

} // namespace candor::runtime
