// Waits inside a host task. One for a command that comes after the task would never end.
#pragma once

#include "runtime/command.hpp"

#include <span>

namespace candor::runtime {

/// Whether one of the commands is the host task that this thread is running, or is held behind it.
bool follows_own_task(std::span<const CommandRef> commands);

/// Call it before waiting for the commands. It throws in that case.
void refuse_wait_for_own_task(std::span<const CommandRef> commands, source_location where);

/// Takes a queue's held commands, oldest first. If this thread is running one of them, it removes that task, and all
/// later commands but those that the task has submitted.
void leave_out_own_task(std::vector<CommandRef>& held);

} // namespace candor::runtime
