#include "runtime/own_accessor.hpp"

#include "diagnostic/log.hpp"
#include "runtime/checks/mode.hpp"
#include "runtime/kernel.hpp"
#include "runtime/scheduler.hpp"

#include <unordered_set>

namespace candor::runtime {
namespace {

constexpr std::chrono::seconds patience(3);

CommandRef own_accessor_before(Command& command) {
  std::vector<CommandRef> reached{CommandRef(&command)};
  std::unordered_set<const Command*> seen;
  for (size_t next = 0; next < reached.size(); ++next) {
    const CommandRef held = reached[next];
    if (!held->is_held()) continue;
    if (held->action == Command::Action::host_access) {
      if (held->holder == std::this_thread::get_id()) return held;
      continue; // its own thread may be filling in its dependencies
    }
    for (CommandRef& dependency : dependencies_of(*held))
      if (seen.insert(dependency.get()).second) reached.push_back(std::move(dependency));
  }
  return {};
}

} // namespace

void beware_own_accessor(Command& command, source_location where, OnDeadlock action) {
  if (host_accessor_count.load(std::memory_order_relaxed) == 0 || !command.is_held()) return;
  const CommandRef accessor = own_accessor_before(command);
  if (!accessor || accessor->wait_for(patience)) return;
  Report report(Code::own_host_accessor, "this thread has waited {} seconds for its own host_accessor to end",
                patience.count());
  if (command.device) command.device->about(report);
  report.at(where)
      .fact("accessor", describe(accessor->where))
      .note("accessor", "made at {}", describe(accessor->where));
  if (command.action_name)
    report.note("blocked", "{}, submitted at {}",
                command.launch.kernel ? "the kernel " + command.launch.kernel->facts.name
                                      : format("a {}", command.action_name),
                describe(command.where));
  report.fix("end the host_accessor's scope before the wait");
  if (action == OnDeadlock::throw_if_checking && checking()) raise(report);
  log::at(log::Level::warning, "{}", report.diagnostic().text());
}

} // namespace candor::runtime
