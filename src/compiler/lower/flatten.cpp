#include "compiler/lower/aliasing/footprints.hpp"
#include "compiler/lower/checks/origins.hpp"
#include "compiler/lower/llvm_passes.hpp"
#include "compiler/lower/serial_groups.hpp"
#include "compiler/lower/steps.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/CallPromotionUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace candor::lower {
namespace {

/// How deep calls through pointers may nest. Each level takes a round of inlining.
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
  // Breadth first keeps blocks short, and inlining costs the length of the block that it splits.
  SmallVector<CallBase*> calls = all_of_type<CallBase>(caller);
  for (size_t next = 0; next < calls.size(); ++next) {
    Function* callee = calls[next]->getCalledFunction();
    if (!callee || callee->isDeclaration() || recursive.contains(callee)) continue;
    InlineFunctionInfo info;
    if (InlineFunction(*calls[next], info).isSuccess()) calls.append(info.InlinedCallSites);
  }
}

/// The whole program is here, so a pointer can only mean a function of that type whose address is taken.
/// `std::visit` dispatches in this way. Treats one call, and returns whether there was one.
bool make_call_direct(Module& module) {
  for (CallInst* call : all_of_type<CallInst>(module)) {
    if (!call->isIndirectCall()) continue;
    SmallVector<Function*> targets;
    for (Function& function : module)
      if (function.getFunctionType() == call->getFunctionType() && !function.isDeclaration() &&
          function.hasAddressTaken())
        targets.push_back(&function);
    for (Function* target : targets) promoteCallWithIfThenElse(*call, target);
    add_stop(*call, {.what = "called a virtual function or a function pointer that came from the host"});
    return true;
  }
  return false;
}

/// All work-items read the one closure in place, and LLVM deletes stores to it. A kernel that writes to a `mutable`
/// member is undefined in SYCL but works with DPC++, so there each work-item gets a copy.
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
    number_stops(job);
    run_passes(module, "globaldce,function(lower-expect,lower-constant-intrinsics,sroa)");
    copy_closure_if_written(job);
    run_passes(module, "function(early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,sroa,adce),globaldce");

    bool more = false;
    while (make_call_direct(module)) more = true;
    for (const CallInst* call : all_of_type<CallInst>(*job.kernel)) // simplifying may have made a call direct
      if (Function* callee = call->getCalledFunction()) more |= !callee->isDeclaration() && !recursive.contains(callee);
    if (!more) return;
  }
}

} // namespace candor::lower
