#include "compiler/lower/passes/repeated_functions.hpp"

#include "compiler/lower/analysis/evolution.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace candor::lower {
namespace {

/// Returns the number of copies of each function that inlining would make, with each function before its callees.
MapVector<Function*, double> count_copies(Job& job, const SmallPtrSetImpl<Function*>& kept) {
  CallGraph graph(*job.module);
  MapVector<Function*, double> copies;
  for (const CallGraphNode* node : ReversePostOrderTraversal(graph[job.kernel]))
    if (Function* function = node->getFunction(); function && !function->isDeclaration()) copies[function] = 0;
  for (auto& [function, count] : copies) {
    if (function == job.kernel || kept.contains(function)) count = 1;
    for (const CallInst* call : all_of_type<CallInst>(*function))
      if (auto* callee = copies.find(call->getCalledFunction());
          callee != copies.end() && !kept.contains(callee->first))
        callee->second += count;
  }
  return copies;
}

/// Unrolls the loops that take a step for each bit of a lane's id, such as the one of a reduction in a sub-group.
void unroll_shuffle_loops(Function& function) {
  constexpr unsigned max_steps = 6;
  Evolution evolution(function);
  const TargetTransformInfo costs(function.getDataLayout());
  OptimizationRemarkEmitter remarks(&function);
  SmallVector<Loop*> loops = evolution.loops.getLoopsInPreorder();
  erase_if(loops, [](const Loop* loop) {
    return !loop->isInnermost() || none_of(loop->blocks(), [](const BasicBlock* block) {
      return any_of(*block, [](const Instruction& each) { return builtin_of(each) == Builtin::shuffle; });
    });
  });
  for (Loop* loop : loops)
    if (const unsigned steps = evolution.scalars.getSmallConstantTripCount(loop); steps != 0 && steps <= max_steps)
      UnrollLoop(loop, {.Count = steps}, &evolution.loops, &evolution.scalars, &evolution.dominators,
                 &evolution.assumptions, &costs, &remarks, /*PreserveLCSSA=*/true);
}

} // namespace

void simplify_repeated_functions(Job& job, const SmallPtrSetImpl<Function*>& kept,
                                 function_ref<void(Function&)> inline_callees) {
  constexpr double min_copies = 16;
  constexpr StringLiteral cleanup = "sroa,early-cse,simplifycfg";
  const MapVector<Function*, double> copies = count_copies(job, kept);
  for (const auto& [function, count] : reverse(copies)) {
    if (count < min_copies) continue;
    inline_callees(*function);
    run_passes(*function, cleanup);
    if (!has_loops(*function)) continue;
    run_passes(*function, "loop(loop-rotate)");
    unroll_shuffle_loops(*function);
    run_passes(*function, cleanup);
  }
}

} // namespace candor::lower
