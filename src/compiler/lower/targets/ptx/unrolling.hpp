#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Asks LLVM to unroll short loops that load from global memory further than it would. A warp issues the loads of an
/// unrolled body together and waits once, so with few threads the time of such a loop is inverse to that number.
void unroll_loops_of_loads(Job& job);

/// Keeps the driver from unrolling loops that multiply matrices between barriers. They are short of registers, and the
/// copies of their body would need more, which costs a block per multiprocessor.
void keep_matrix_loops_rolled(Function& kernel);

} // namespace candor::lower
