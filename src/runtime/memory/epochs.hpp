// Epochs find the commands that could touch an allocation, at almost no cost to a launch.
//
// A kernel may reach memory through pointers that it loads, so its captures do not say what it touches. But it can only
// touch memory that was allocated when it was submitted. Each allocation, and each free that has to be deferred, begins
// a new epoch. A stream remembers the epoch of its latest command, and the graph counts held commands by the epoch of
// their submission (scheduling/graph.hpp).
#pragma once

#include <atomic>
#include <cstdint>

namespace candor::runtime {

/// This is 0 until the first allocation. It changes only under the graph's lock.
inline std::atomic<uint64_t> current_epoch = 0;

} // namespace candor::runtime
