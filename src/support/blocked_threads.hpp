// Asks Linux whether the process's other threads are blocked.
#pragma once

#include <string_view>

namespace candor {

/// Returns true if it is proved that no other thread runs the program's code until this one wakes it: each sleeps on a
/// lock, a condition or a join, with no time limit. The thread named `ignored` and the threads of NVIDIA's driver do
/// not count. Returns false where Linux does not give this information.
bool are_other_threads_blocked(std::string_view ignored);

} // namespace candor
