#include "compiler/lower/passes/flatten.hpp"

#include "compiler/lower/analysis/evolution.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/ir/origins.hpp"
#include "compiler/lower/passes/outlining.hpp"
#include "compiler/lower/passes/serial_groups.hpp"
#include "compiler/lower/passes/traps.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

namespace candor::lower {
namespace {

/// The limit on nested calls through pointers. Each level takes one round of inlining.
constexpr int max_rounds = 16;

/// Returns the functions that are not inlined: the recursive ones, and those that are out of line.
SmallPtrSet<Function*, 4> kept_functions(Module& module) {
  SmallPtrSet<Function*, 4> kept;
  for (Function& function : module)
    if (is_out_of_line(function)) kept.insert(&function);
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      for (const CallGraphNode* node : *component)
        if (node->getFunction()) kept.insert(node->getFunction());
  return kept;
}

void inline_calls(Function& caller, const SmallPtrSetImpl<Function*>& kept) {
  // Inlining costs time for the length of the block that it splits, and breadth-first order keeps blocks short.
  SmallVector<CallBase*> calls = all_of_type<CallBase>(caller);
  for (size_t next = 0; next < calls.size(); ++next) {
    Function* callee = calls[next]->getCalledFunction();
    if (!callee || callee->isDeclaration() || kept.contains(callee)) continue;
    InlineFunctionInfo info;
    if (InlineFunction(*calls[next], info).isSuccess()) calls.append(info.InlinedCallSites);
  }
}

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

/// Simplifies each function that will be copied many times. That is then done once and in a small function, and not
/// for each copy in a large one.
void simplify_repeated_functions(Job& job) {
  constexpr double min_copies = 16;
  const SmallPtrSet<Function*, 4> kept = kept_functions(*job.module);
  const MapVector<Function*, double> copies = count_copies(job, kept);
  for (const auto& [function, count] : reverse(copies)) {
    if (count < min_copies) continue;
    inline_calls(*function, kept);
    run_passes(*function, "sroa,early-cse,simplifycfg");
    if (!has_loops(*function)) continue;
    run_passes(*function, "loop(loop-rotate)");
    unroll_shuffle_loops(*function);
    run_passes(*function, "sroa,early-cse,simplifycfg");
  }
}

/// Turns one indirect call into a choice among direct calls, and returns whether there was such a call. The module
/// holds the whole program, so the callee must be a function of the right type whose address is taken. `std::visit`
/// makes such calls.
bool make_call_direct(Module& module) {
  for (CallInst* call : all_of_type<CallInst>(module)) {
    if (!call->isIndirectCall()) continue;
    SmallVector<Function*> targets;
    for (Function& function : module)
      if (function.getFunctionType() == call->getFunctionType() && !function.isDeclaration() &&
          function.hasAddressTaken())
        targets.push_back(&function);
    for (Function* target : targets) promoteCallWithIfThenElse(*call, target);
    add_trap(*call, {.what = "called a virtual function or a function pointer that came from the host"});
    return true;
  }
  return false;
}

/// Returns whether the kernel itself writes to its closure.
bool writes_closure(Job& job) {
  const auto is_closure = [&](const Origin& origin) { return origin.variable == job.kernel->getArg(0); };
  return any_of(instructions(*job.kernel), [&](Instruction& instruction) {
    Value* address = isa<LoadInst>(instruction) ? nullptr : accessed_address(instruction);
    return address && any_of(origins_of(job, address), is_closure);
  });
}

/// Returns whether a pointer is only read through, by its own function and by those that it is passed to.
bool is_only_read(Value* pointer) {
  SmallSetVector<Value*, 16> derived;
  derived.insert(pointer);
  for (size_t next = 0; next < derived.size(); ++next)
    for (const Use& use : derived[next]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      const bool is_source_of_copy = isa<MemTransferInst>(user) && use.getOperandNo() == 1;
      if (isa<GetElementPtrInst, PHINode, SelectInst, FreezeInst>(user))
        derived.insert(user);
      else if (Function* callee = out_of_line_callee(*user))
        derived.insert(callee->getArg(use.getOperandNo()));
      else if (!isa<LoadInst, ICmpInst>(user) && !is_source_of_copy)
        return false;
    }
  return true;
}

/// Gives each work-item a copy of the closure, for a kernel that may write to it. Writing to a `mutable` member is
/// undefined in SYCL, but works with DPC++. Without the copy, all work-items would share one closure, and LLVM would
/// delete the stores.
void copy_closure(Job& job) {
  Argument* arguments = job.kernel->getArg(0);
  IRBuilder<> builder(&job.kernel->getEntryBlock().front());
  AllocaInst* own = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), job.argument_bytes()));
  own->setAlignment(arguments->getParamAlign().valueOrOne());
  arguments->replaceAllUsesWith(own);
  builder.CreateMemCpy(own, own->getAlign(), arguments, own->getAlign(), job.argument_bytes());
}

} // namespace

void flatten(Job& job) {
  Module& module = *job.module;
  const SerialGroups serial_groups(job);
  run_passes(module, "globaldce,function(sroa,simplifycfg)");
  serial_groups.rewrite_work_item_functions(
      [&](Function& function) { inline_calls(function, kept_functions(module)); });
  simplify_repeated_functions(job);
  for (int round = 0; round < max_rounds; ++round) {
    const SmallPtrSet<Function*, 4> kept = kept_functions(module);
    inline_calls(*job.kernel, kept);
    for (Function* function : kept) inline_calls(*function, kept);
    serial_groups.rewrite_kernel();
    number_traps(job);
    run_passes(module, "globaldce,function(lower-expect,lower-constant-intrinsics,sroa)");
    if (writes_closure(job)) copy_closure(job);
    run_passes(module, "function(early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,sroa,adce),globaldce");

    bool more = false;
    while (make_call_direct(module)) more = true;
    for (const CallInst* call : all_of_type<CallInst>(*job.kernel)) // Simplifying may have made a call direct.
      if (Function* callee = call->getCalledFunction()) more |= !callee->isDeclaration() && !kept.contains(callee);
    if (!more) break;
  }
  if (any_of(module, is_out_of_line) && !is_only_read(job.kernel->getArg(0))) copy_closure(job);
}

} // namespace candor::lower
