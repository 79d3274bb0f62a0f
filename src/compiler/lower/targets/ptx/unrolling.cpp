#include "compiler/lower/targets/ptx/unrolling.hpp"

#include "compiler/lower/analysis/evolution.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace candor::lower {
namespace {

/// Returns how often a loop should be unrolled, or 0 to leave the choice to LLVM.
unsigned unroll_count(const Loop& loop, ScalarEvolution& evolution) {
  constexpr unsigned max_loaded_bytes = 128; // The loaded values take registers.
  constexpr unsigned max_instructions = 400;
  if (!loop.isInnermost() || loop.getNumBlocks() != 1 || hasUnrollTransformation(&loop) != TM_Unspecified) return 0;
  uint64_t bytes = 0;
  for (const Instruction& instruction : *loop.getHeader()) {
    if (instruction.mayHaveSideEffects()) return 0; // A later load could not be moved above this.
    // A captured pointer is itself the result of a load.
    if (const auto* load = dyn_cast<LoadInst>(&instruction);
        load && isa<LoadInst>(getUnderlyingObject(load->getPointerOperand())))
      bytes += std::max<uint64_t>(load->getDataLayout().getTypeStoreSize(load->getType()), 4);
  }
  if (bytes == 0) return 0;
  const auto most = bit_floor(std::min(max_loaded_bytes / bytes, max_instructions / loop.getHeader()->size()));
  // With an unknown number of iterations, the loop for the remainder would outweigh the gain.
  const unsigned iterations = evolution.getSmallConstantTripCount(&loop);
  return iterations >= 2 * most && most >= 4 ? most : 0;
}

bool calls_intrinsic(const Loop& loop, StringRef prefix) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& instruction) {
      const auto* call = dyn_cast<IntrinsicInst>(&instruction);
      return call && call->getCalledFunction()->getName().starts_with(prefix);
    });
  });
}

} // namespace

void unroll_loops_of_loads(Job& job) {
  Evolution evolution(*job.kernel);
  for (Loop* loop : evolution.loops.getLoopsInPreorder())
    if (const unsigned count = unroll_count(*loop, evolution.scalars))
      addStringMetadataToLoop(loop, "llvm.loop.unroll.count", count);
}

void keep_matrix_loops_rolled(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  for (Loop* loop : loops.getLoopsInPreorder())
    if (calls_intrinsic(*loop, "llvm.nvvm.mma") && calls_intrinsic(*loop, "llvm.nvvm.barrier"))
      loop->setLoopAlreadyUnrolled();
}

} // namespace candor::lower
