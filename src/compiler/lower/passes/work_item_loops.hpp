// Shares the loops of a hierarchical kernel out among the work-items of its group.
//
// Before this pass, the leader runs the whole kernel. After it, every work-item runs the work-group scope, computes the
// same values there, and takes its own iterations of each `parallel_for_work_item`, which has a barrier on each side.
// Only the leader writes to memory that others can see, again between barriers. A variable of the work-group scope
// moves to local memory if work-items may write it, and otherwise each has a copy.
//
// The kernel stays as it is if a value passes from a work-item to later code in a register, if the work-group scope
// uses the result of a side effect or writes in a loop of its own, if its variables are too large, or in checked mode.
// For SPIR-V, it also stays so if a work-item can trap.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// The name of each variable of a work-item starts with this. LLVM keeps it when it splits or inlines the variable.
inline constexpr StringLiteral work_item_variable_prefix = "work_item.";

/// Expands the built-ins of those loops and of `private_memory`, and clears `job.leader_only` if it shares the loops
/// out.
void distribute_work_item_loops(Job& job);

} // namespace candor::lower
