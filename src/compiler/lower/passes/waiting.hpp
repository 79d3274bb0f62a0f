// Loops in which a work-item waits for another, such as spin locks, where one thread runs a whole work-group.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Does two things for each loop that polls memory with atomics. It lets the lanes that leave the loop release their
/// lock before the others try again. And it makes a long wait ask the runtime whether to give up (abi::WaitObserver).
void guard_waiting_loops(Job& job);

} // namespace candor::lower
