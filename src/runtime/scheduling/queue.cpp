#include "runtime/scheduling/queue.hpp"

#include "runtime/memory/deferred_free.hpp"
#include "runtime/scheduling/deadlocks.hpp"
#include "runtime/scheduling/scheduler.hpp"
#include "runtime/streams/running_task.hpp"

#include <sycl/ext/oneapi/queue_properties.hpp>

#include <algorithm>
#include <ranges>

namespace candor::runtime {
namespace {

uint32_t stream_traits_for(const sycl::property_list& properties) {
  namespace extension = sycl::ext::oneapi::property::queue;
  uint32_t traits = 0;
  if (properties.has_property<sycl::property::queue::in_order>()) traits |= CANDOR_STREAM_IN_ORDER;
  if (properties.has_property<sycl::property::queue::enable_profiling>()) traits |= CANDOR_STREAM_TIMED;
  if (properties.has_property<extension::priority_low>()) traits |= CANDOR_STREAM_LOW_PRIORITY;
  if (properties.has_property<extension::priority_high>()) traits |= CANDOR_STREAM_HIGH_PRIORITY;
  return traits;
}

} // namespace

Queue::Queue(Device& device, std::shared_ptr<Context> owner, const sycl::async_handler& handler,
             const sycl::property_list& properties)
    : device(device), context(std::move(owner)), properties(properties),
      errors(destroyed_outside_locks(std::make_shared<ErrorSink>(handler ? handler : context->handler))),
      is_profiled(properties.has_property<sycl::property::queue::enable_profiling>()),
      streams(device, errors, stream_traits_for(properties)) {
  if (observer().follows_commands()) commands_are_followed = true;
  ++queue_count_;
}

Queue::Queue(detail::internal, const Queue& model)
    : device(model.device), context(model.context), errors(model.errors), is_profiled(false),
      streams(device, errors, 0) {
  ++queue_count_;
}

Queue::~Queue() {
  --queue_count_;
  if (device.is_lost_by_fork()) return;
  streams.release(); // This notices the failures of finished commands, which the handler then gets.
  errors->deliver_last();
}

[[gnu::hot]] NodeRef Queue::make_node(source_location where) const {
  NodeRef node = Node::make(where);
  node->draft().device = &device;
  node->draft().context = context.get();
  node->errors = errors;
  node->is_profiled = is_profiled;
  return node;
}

void Queue::order_after_earlier(Node& node) {
  std::vector<NodeRef>& dependencies = node.edges.dependencies;
  const bool runs_on_host = node.operation().runs_on_host();
  // The one stream of an in-order queue orders its commands without an edge.
  if (last_ && (!streams.in_order || last_->is_held() || runs_on_host)) dependencies.push_back(last_);
  if (!runs_on_host) [[likely]]
    return;
  if (streams.in_order && !last_)
    if (NodeRef last = streams.last()) dependencies.push_back(std::move(last));
  if (!node.operation().waits_for_queue()) return;
  for (const NodeRef& earlier : std::views::reverse(held_)) {
    dependencies.push_back(earlier);
    if (earlier->operation().waits_for_queue() && earlier->is_held()) break; // That one waits for the rest.
  }
}

void Queue::order_before_later(Node& node) noexcept {
  if (streams.in_order || node.operation().is<Barrier>()) last_ = NodeRef(&node);
}

/// Issues a command that has no buffers, if that needs no waiting. No other thread knows of the command yet, so it
/// never enters the graph.
bool Queue::issue_directly(Node& node, StreamGroup::Lock& lock) {
  try {
    if (!streams.issue(node, StreamGroup::Blocking::forbidden, lock)) return false;
  } catch (...) {
    node.end_hold(); // It may have become the stream's last command, which others can depend on.
    throw;
  }
  node.edges.dependencies.clear();
  node.end_hold();
  if (streams.in_order && !node.observer) [[likely]]
    last_ = {};
  else
    order_before_later(node);
  return true;
}

/// Gives a command to the scheduler, and releases the lock.
void Queue::schedule(Node& node, const Node* previous, StreamGroup::Lock& lock) {
  node.edges.submitter = RunningTask::current();
  node.publish();
  while (!held_.empty() && !held_.front()->is_held()) held_.pop_front();
  held_.emplace_back(&node);
  node.destination = {shared_from_this(), &streams};

  const bool has_buffers = !node.operation().requirements.empty();
  Submission submission(node);
  try {
    if (has_buffers) submission.plan();
    if (has_buffers && node.observer) [[unlikely]]
      node.observer->prepared(node, previous);
  } catch (...) {
    order_before_later(node);
    lock.unlock();
    submission.withdraw();
    throw;
  }
  // A command that stays held may outlive the library that has submitted it.
  if (!has_buffers || std::ranges::any_of(node.edges.dependencies, &Node::is_held, &NodeRef::get))
    node.intern_location();
  order_before_later(node);
  lock.unlock();
  submission.start();
}

[[gnu::hot]] void Queue::submit(Node& node) {
  if (node.is_profiled || node.observer) [[unlikely]] {
    node.host_times[Node::submitted] = now_in_nanoseconds();
    if (node.observer) node.intern_location();
  }
  const LockedSection section;
  StreamGroup::Lock lock = streams.lock();
  order_after_earlier(node);
  const Node* previous = streams.in_order ? last_.get() : nullptr;
  if (node.operation().requirements.empty()) {
    if (node.observer) [[unlikely]]
      node.observer->prepared(node, previous);
    if (!node.operation().runs_on_host() && issue_directly(node, lock)) return;
  }
  schedule(node, previous, lock);
}

void Queue::wait(source_location where) {
  if (is_recording())
    raise(device.about(Report(Code::bad_graph, "the program waits for a queue that is recording into a graph")
                           .at(where)
                           .fix("call end_recording first; recorded commands run only when their graph is submitted")));
  const Activity activity("wait", "queue::wait", where);
  std::vector<NodeRef> held;
  {
    const StreamGroup::Lock lock = streams.lock();
    std::erase_if(held_, [](const NodeRef& node) { return !node->is_held(); });
    held.assign(held_.begin(), held_.end());
  }
  if (!held.empty()) {
    leave_out_own_task(held);
    refuse_wait_for_own_task(held, where);
  }
  for (const NodeRef& node : held) {
    check_for_own_accessor(*node, where);
    wait_while_held(*node);
  }
  streams.wait();
  Cleanup::wait_for(errors.get());
  release_oldest_memory();
  use_idle_drivers();
}

void Queue::check_in_order(const char* function, source_location where) const {
  if (!streams.in_order)
    raise(device.about(Report(Code::invalid_argument, "{} needs an in-order queue", function)
                           .at(where)
                           .fix("make the queue with sycl::property::queue::in_order{{}}")));
}

NodeRef Queue::last_command() {
  const StreamGroup::Lock lock = streams.lock();
  return last_ ? last_ : streams.last();
}

std::shared_ptr<Recorder> Queue::recorder() {
  const StreamGroup::Lock lock = streams.lock();
  return is_recording() ? recorder_.lock() : nullptr;
}

void Queue::set_recorder(std::weak_ptr<Recorder> recorder) {
  const StreamGroup::Lock lock = streams.lock();
  recorder_ = std::move(recorder);
  is_recording_ = true;
}

Queue& Queue::unordered_twin() {
  const StreamGroup::Lock lock = streams.lock();
  if (!twin_) twin_ = std::make_shared<Queue>(detail::internal(), *this);
  return *twin_;
}

bool Queue::is_empty() {
  {
    const StreamGroup::Lock lock = streams.lock();
    if (std::ranges::any_of(held_, &Node::is_held, &NodeRef::get)) return false;
  }
  return streams.poll();
}

} // namespace candor::runtime
