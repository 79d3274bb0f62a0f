#pragma once

#include "runtime/command.hpp"

namespace candor::runtime {

enum class OnDeadlock { warn, raise };

/// Call it before waiting for a command. If a host accessor that this thread has made holds the command back for some
/// seconds, it warns, since the accessor may have been handed to another thread. It throws once no other thread can
/// end the accessor, and in checked mode at once.
void beware_own_accessor(Command& command, source_location where, OnDeadlock action = OnDeadlock::raise);

/// How many live in the process. Without any, a wait needs no look at the graph.
inline std::atomic<size_t> host_accessor_count = 0;

} // namespace candor::runtime
