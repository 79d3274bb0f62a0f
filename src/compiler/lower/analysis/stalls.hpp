// Recognises loops that can go round without getting nearer to their end.
#pragma once

#include "compiler/lower/ir/helpers.hpp"

#include <llvm/Analysis/LoopInfo.h>

namespace candor::lower {

/// What some values are computed from in one iteration of a loop.
struct LoopInputs {
  LoopInputs(const Loop& loop, ArrayRef<Value*> roots);

  SmallVector<Value*> carried; ///< These are phis of the loop's header.
  SmallVector<Instruction*> reads;
};

/// Returns whether some way round the loop leaves all of these phis as they were.
bool can_stall(const Loop& loop, const SmallVector<Value*>& phis);

} // namespace candor::lower
