#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Asks LLVM to unroll short loops that load from global memory further than it would. A warp issues the loads of an
/// unrolled body together and waits once, so with few threads the time of such a loop is inverse to that number.
void unroll_loops_of_loads(Job& job);

} // namespace candor::lower
