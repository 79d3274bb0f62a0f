// What Linux tells of the process's other threads.
#pragma once

namespace candor::runtime {

/// Whether it is proved that no other thread will run the program's code before this one wakes it: each sleeps on a
/// lock, a condition or a join without a time limit. Returns false where Linux does not tell.
bool are_other_threads_blocked();

} // namespace candor::runtime
