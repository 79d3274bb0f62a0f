// All later passes keep each floating-point value exactly.
#include "compiler/lower/passes/rounding.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/passes/contraction.hpp"
#include "compiler/lower/passes/math.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

namespace candor::lower {
namespace {

/// Returns whether a loop hides a product from its sum, or a constant from a math function. The operators of `vec` and
/// `marray` are such loops.
bool gains_from_unrolling(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  return any_of(instructions(kernel), [&](const Instruction& instruction) {
    if (!loops.getLoopFor(instruction.getParent())) return false;
    const auto* store = dyn_cast<StoreInst>(&instruction);
    if (!store) return is_library_intrinsic(instruction);
    return is_contractible_product(*store->getValueOperand()) &&
           isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
  });
}

} // namespace

void decide_rounding(Job& job) {
  Module& module = *job.module;
  if (gains_from_unrolling(*job.kernel))
    run_passes(module, "function(loop(loop-rotate,indvars,loop-unroll-full),sroa,early-cse<memssa>,"
                       "instcombine<no-verify-fixpoint>,simplifycfg,sroa,instcombine<no-verify-fixpoint>)");
  else if (any_of(all_of_type<CallInst>(module), [](const CallInst* call) { return is_library_intrinsic(*call); }))
    run_passes(module, "function(instcombine<no-verify-fixpoint>)");
  // LLVM folds an intrinsic with the host's C library, whose result may differ from the device's. It does not fold
  // calls, so from here on no variant can fold more than another.
  math_to_calls(module);
  job.target->approximate_math(job);
  contract(job);
}

} // namespace candor::lower
