// Finding the work that could touch an allocation, at almost no cost to a launch.
//
// A kernel may reach memory through pointers that it loads, so its captures do not tell. But it was submitted while
// the memory was allocated. Each allocation, and each free that has to be put off, begins a new epoch. A stream
// remembers the epoch of its latest command, and held commands are counted by the epoch of their submission.
#pragma once

#include "runtime/command.hpp"

namespace candor::runtime {

/// 0 until the first allocation.
inline std::atomic<uint64_t> current_epoch = 0;

/// Returns the new epoch.
uint64_t begin_epoch();

// These two need the scheduler's lock, and allocate nothing.

/// Counts a command that stays held after its submission, unless it is counted already.
void count_held(Command& command) noexcept;
void uncount_held(Command& command) noexcept;

/// Whether a command of the epochs [first, end) is held, other than `except`, which may be null.
bool has_held_command(uint64_t first, uint64_t end, const Command* except);

} // namespace candor::runtime
