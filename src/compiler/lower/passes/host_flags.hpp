#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Removes what the flags of the host's build left in the code: attributes, sanitizers, profiling counters and
/// unwinding. It also gives the built-ins their attributes, and makes `is_device()` true.
void strip_host_flags(Job& job);

} // namespace candor::lower
