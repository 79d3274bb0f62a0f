#include "runtime/own_accessor.hpp"

#include "diagnostic/log.hpp"
#include "runtime/checks/mode.hpp"
#include "runtime/kernel.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/threads.hpp"

namespace candor::runtime {
namespace {

constexpr std::chrono::seconds patience(3);

CommandRef own_accessor_before(Command& command) {
  const CommandRef start(&command);
  return find_held({&start, 1}, [](const Command& held) {
    return held.action == Command::Action::host_access && held.holder == std::this_thread::get_id();
  });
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
  const auto is_deadlock = [&] {
    return action == OnDeadlock::raise && (checking() || are_other_threads_blocked()) && accessor->is_held();
  };
  if (is_deadlock()) raise(report);
  log::at(log::Level::warning, "{}", report.diagnostic().text());
  while (!accessor->wait_for(std::chrono::seconds(1)))
    if (is_deadlock()) raise(report);
}

} // namespace candor::runtime
