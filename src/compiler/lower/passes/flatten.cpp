#include "compiler/lower/passes/flatten.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/ir/origins.hpp"
#include "compiler/lower/passes/outlining.hpp"
#include "compiler/lower/passes/repeated_functions.hpp"
#include "compiler/lower/passes/serial_groups.hpp"
#include "compiler/lower/passes/traps.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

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
  const SmallPtrSet<Function*, 4> kept_at_first = kept_functions(module);
  simplify_repeated_functions(job, kept_at_first, [&](Function& function) { inline_calls(function, kept_at_first); });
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
