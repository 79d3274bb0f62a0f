#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Tells LLVM's loop vectoriser that the iterations of the loop that `back` closes do not depend on each other, if that
/// is so. `item` is the loop's call of the work-item function, which has no loops and no variables in memory.
void declare_parallel(BranchInst& back, CallInst& item);

} // namespace candor::lower
