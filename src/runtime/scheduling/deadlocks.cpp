#include "runtime/scheduling/deadlocks.hpp"

#include "diagnostic/log.hpp"
#include "runtime/base/check_mode.hpp"
#include "runtime/base/poller.hpp"
#include "runtime/scheduling/graph.hpp"
#include "runtime/scheduling/scheduler.hpp"
#include "runtime/streams/running_task.hpp"
#include "support/blocked_threads.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

constexpr std::chrono::seconds time_before_warning(3);

NodeRef own_accessor_before(Node& node) {
  const NodeRef start(&node);
  return find_held({&start, 1}, [](const Node& held) {
    const HostAccessor* accessor = held.operation().as<HostAccessor>();
    return accessor && accessor->creator == std::this_thread::get_id();
  });
}

Report describe_own_accessor(const Operation& blocked, source_location accessor, source_location where) {
  Report report(Code::own_host_accessor, "this thread has waited {} seconds for its own host_accessor to end",
                time_before_warning.count());
  if (blocked.device) blocked.device->about(report);
  report.at(where).fact("accessor", describe(accessor)).note("accessor", "made at {}", describe(accessor));
  if (blocked.name)
    report.note("blocked", "{}, submitted at {}",
                blocked.kernel ? "the kernel " + blocked.kernel->facts.name : format("a {}", blocked.name),
                describe(blocked.where));
  return report.fix("end the host_accessor's scope before the wait");
}

} // namespace

void check_for_own_accessor(Node& node, source_location where, OnDeadlock action) {
  if (host_accessor_count.load(std::memory_order_relaxed) == 0 || !node.is_held()) return;
  const NodeRef accessor = own_accessor_before(node);
  if (!accessor || wait_for(*accessor, time_before_warning)) return;
  const Report report = describe_own_accessor(node.operation(), accessor->operation().where, where);
  const auto is_deadlock = [&] {
    return action == OnDeadlock::raise && (checking() || are_other_threads_blocked(poller_thread_name)) &&
           accessor->is_held();
  };
  if (is_deadlock()) raise(report);
  log::at(log::Level::warning, "{}", report.diagnostic().text());
  while (!wait_for(*accessor, std::chrono::seconds(1)))
    if (is_deadlock()) raise(report);
}

bool follows_own_task(std::span<const NodeRef> nodes) {
  const Node* const task = RunningTask::current();
  return task && find_held(nodes, [&](const Node& each) { return &each == task; });
}

void refuse_wait_for_own_task(std::span<const NodeRef> nodes, source_location where) {
  if (!follows_own_task(nodes)) return;
  const Operation& task = RunningTask::current()->operation();
  Report report(Code::own_host_task, "a host task waits for a command that starts only after the task has returned");
  if (task.device) task.device->about(report);
  raise(report.at(where)
            .note("task", "submitted at {}", describe(task.where))
            .fix("inside the task, use another queue, and no buffer that the task has an accessor to"));
}

void leave_out_own_task(std::vector<NodeRef>& held) {
  const Node* const task = RunningTask::current();
  if (!task) return;
  const auto own = std::ranges::find(held, task, &NodeRef::get);
  held.erase(std::remove_if(own, held.end(), [&](const NodeRef& each) { return each->edges.submitter != task; }),
             held.end());
}

} // namespace candor::runtime
