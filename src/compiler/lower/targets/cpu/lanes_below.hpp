// The mask of a comparison such as `id < bound`. It remains a placeholder call until the end of vectorisation, so that
// one scalar comparison can tell whether any or all of its lanes are set.
#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

inline constexpr StringLiteral lanes_below_name = "candor.lanes_below";

/// Emits a mask in which lane k is set if `first + k < limit`, as signed 32-bit numbers.
Value* lanes_below(IRBuilderBase& builder, Value* first, Value* limit, unsigned width);

/// Replaces the placeholders by comparisons.
void expand_lanes_below(Module& module);

} // namespace candor::lower
