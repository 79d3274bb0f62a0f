// Contraction fuses a product and a sum into one operation, which rounds once. Lowering decides each case itself,
// because a back end or a driver would decide differently in a vector loop and in its scalar remainder, or in two
// variants of one kernel.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Marks the operations that may be fused, by each function's mode. It must run before any inlining.
void allow_contraction(Module& module);

/// Returns whether an instruction is a multiplication that may be fused.
bool is_contractible_product(const Value& value);

/// Turns what may be fused into `llvm.fma` where the target has that instruction, and forbids any later fusing.
void contract(Job& job);

} // namespace candor::lower
