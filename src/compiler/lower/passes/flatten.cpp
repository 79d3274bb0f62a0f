#include "compiler/lower/passes/flatten.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/ir/origins.hpp"
#include "compiler/lower/passes/serial_groups.hpp"
#include "compiler/lower/passes/traps.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace candor::lower {
namespace {

/// The limit on nested calls through pointers. Each level takes one round of inlining.
constexpr int max_rounds = 16;

SmallPtrSet<Function*, 4> recursive_functions(Module& module) {
  SmallPtrSet<Function*, 4> recursive;
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    if (component.hasCycle())
      for (const CallGraphNode* node : *component)
        if (node->getFunction()) recursive.insert(node->getFunction());
  return recursive;
}

void inline_calls(Function& caller, const SmallPtrSetImpl<Function*>& recursive) {
  // Inlining costs time for the length of the block that it splits, and breadth-first order keeps blocks short.
  SmallVector<CallBase*> calls = all_of_type<CallBase>(caller);
  for (size_t next = 0; next < calls.size(); ++next) {
    Function* callee = calls[next]->getCalledFunction();
    if (!callee || callee->isDeclaration() || recursive.contains(callee)) continue;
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

/// Gives each work-item a copy of the closure if the kernel writes to it. Writing to a `mutable` member is undefined in
/// SYCL, but works with DPC++. Without the copy, all work-items would share one closure, and LLVM would delete the
/// stores.
void copy_closure_if_written(Job& job) {
  Argument* arguments = job.kernel->getArg(0);
  const auto writes_closure = [&](Instruction& instruction) {
    Value* address = isa<LoadInst>(instruction) ? nullptr : accessed_address(instruction);
    return address && any_of(origins_of(job, address), [&](const Origin& from) { return from.variable == arguments; });
  };
  if (none_of(instructions(*job.kernel), writes_closure)) return;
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
      [&](Function& function) { inline_calls(function, recursive_functions(module)); });
  for (int round = 0; round < max_rounds; ++round) {
    const SmallPtrSet<Function*, 4> recursive = recursive_functions(module);
    inline_calls(*job.kernel, recursive);
    for (Function* function : recursive) inline_calls(*function, recursive);
    serial_groups.rewrite_kernel();
    number_traps(job);
    run_passes(module, "globaldce,function(lower-expect,lower-constant-intrinsics,sroa)");
    copy_closure_if_written(job);
    run_passes(module, "function(early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,sroa,adce),globaldce");

    bool more = false;
    while (make_call_direct(module)) more = true;
    for (const CallInst* call : all_of_type<CallInst>(*job.kernel)) // Simplifying may have made a call direct.
      if (Function* callee = call->getCalledFunction()) more |= !callee->isDeclaration() && !recursive.contains(callee);
    if (!more) return;
  }
}

} // namespace candor::lower
