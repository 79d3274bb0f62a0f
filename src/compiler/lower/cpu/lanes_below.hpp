// The mask of a test like `id < bound`. It stays a call for a while, so that a scalar test can then tell whether any
// or all of its lanes are set.
#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

inline constexpr StringLiteral lanes_below_name = "candor.lanes_below";

/// Lane k is set if `first + k < limit`, as signed 32-bit numbers.
Value* lanes_below(IRBuilderBase& builder, Value* first, Value* limit, unsigned width);

void expand_lanes_below(Module& module);

} // namespace candor::lower
