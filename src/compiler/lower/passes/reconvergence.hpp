// The lanes of a vector that leave a loop normally wait for the others at its exit. If the loop takes a lock, the lane
// that has it then never gets to release it.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Makes the loops with these headers longer, so that they include the atomic writes that follow them. A lane that has
/// to try again skips the added code. Values may be left in variables on the stack.
void reconverge_after_release(Job& job, ArrayRef<BasicBlock*> headers);

} // namespace candor::lower
