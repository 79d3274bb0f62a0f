#include "runtime/own_task.hpp"

#include "runtime/scheduler.hpp"

#include <algorithm>

namespace candor::runtime {

bool follows_own_task(std::span<const CommandRef> commands) {
  const Command* const task = running_task();
  return task && find_held(commands, [&](const Command& each) { return &each == task; });
}

void refuse_wait_for_own_task(std::span<const CommandRef> commands, source_location where) {
  if (!follows_own_task(commands)) return;
  const Command& task = *running_task();
  Report report(Code::own_host_task, "a host task waits for a command that starts only after the task has returned");
  if (task.device) task.device->about(report);
  raise(report.at(where)
            .note("task", "submitted at {}", describe(task.where))
            .fix("inside the task, use another queue, and no buffer that the task has an accessor to"));
}

void leave_out_own_task(std::vector<CommandRef>& held) {
  const Command* const task = held.empty() ? nullptr : running_task();
  if (!task) return;
  const auto own = std::ranges::find(held, task, &CommandRef::get);
  held.erase(std::remove_if(own, held.end(), [&](const CommandRef& each) { return each->submitter != task; }),
             held.end());
}

} // namespace candor::runtime
