#include "compiler/lower/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace candor::lower {
namespace {

/// Whether a block belongs to the failing side of one of UBSan's checks.
bool handles_check(const BasicBlock& block) {
  return any_of(block, [](const Instruction& instruction) {
    return callee_of(instruction).starts_with("__ubsan_handle_") || callee_of(instruction) == "llvm.ubsantrap";
  });
}

void remove_checks(Function& function) {
  for (BranchInst* branch : all_of_type<BranchInst>(function)) {
    if (!branch->isConditional()) continue;
    for (const unsigned side : {0, 1})
      if (handles_check(*branch->getSuccessor(side)))
        branch->setCondition(ConstantInt::getBool(function.getContext(), side == 1));
  }
}

bool is_instrumentation(const CallInst& call) {
  return isa<InstrProfInstBase>(call) || callee_of(call).starts_with("__ubsan_") ||
         callee_of(call).starts_with("__cyg_profile_") || callee_of(call).starts_with("llvm.var.annotation");
}

/// Whether work-items of this kernel may see each other's writes.
bool communicates(const Module& module) {
  return any_of(module, [](const Function& function) {
    const StringRef name = function.getName();
    return !function.use_empty() && is_contained({"__candor_barrier", "__candor_sub_group_barrier", "__candor_fence",
                                                  "__candor_atomic", "__candor_compare_exchange"},
                                                 name);
  });
}

/// To LLVM, `__restrict` says that nothing else writes there during the call, not even another work-item, and so it
/// would move a load above a barrier.
void drop_restrict(Function& function) {
  for (Argument& parameter : function.args()) parameter.removeAttr(Attribute::NoAlias);
}

void strip_definition(Function& function) {
  LLVMContext& context = function.getContext();
  for (InvokeInst* invoke : all_of_type<InvokeInst>(function)) changeToCall(invoke);
  remove_checks(function);
  removeUnreachableBlocks(function);
  function.setPersonalityFn(nullptr);
  function.setComdat(nullptr);
  function.setSection("");
  function.eraseMetadata(LLVMContext::MD_func_sanitize);
  function.setConvergent();
  function.setDoesNotThrow();

  for (CallInst* call : all_of_type<CallInst>(function)) {
    call->setAttributes(call->getAttributes().removeFnAttributes(context));
    if (is_instrumentation(*call)) call->eraseFromParent();
  }
}

} // namespace

void declare_builtin(Function& builtin) {
  const StringRef name = builtin.getName();
  builtin.setDoesNotThrow();
  // Without `convergent`, passes would copy a barrier into both arms of a branch.
  if (name.ends_with("_barrier")) {
    builtin.setConvergent();
  } else if (name == "__candor_shuffle" || name == "__candor_ballot") {
    builtin.setConvergent();
    builtin.setWillReturn();
    builtin.setOnlyAccessesInaccessibleMemory();
  } else if (name == "__candor_local_variable") { // a copy of the call would be another variable
    builtin.setCannotDuplicate();
    builtin.addFnAttr(Attribute::NoMerge);
    builtin.setOnlyAccessesInaccessibleMemory();
  } else if (name == "__candor_is_in_space") {
    builtin.setWillReturn();
    builtin.setDoesNotAccessMemory();
    builtin.addParamAttr(0, Attribute::getWithCaptureInfo(builtin.getContext(), CaptureInfo::none()));
  } else if (name.ends_with("_id") || name.ends_with("_size") || name.ends_with("_count") || name.ends_with("_lane") ||
             name.ends_with("_offset") || name == "__candor_local_memory" || name == "__candor_group_scratch") {
    builtin.setWillReturn();
    builtin.setDoesNotAccessMemory();
  }
}

void strip_host_flags(Job& job) {
  Module& module = *job.module;
  for (CallInst* call : calls_of(module, "__candor_is_device"))
    replace(*call, ConstantInt::getTrue(module.getContext()));
  const bool shares_memory = communicates(module);
  for (Function& function : module) {
    if (function.isIntrinsic()) continue;
    if (shares_memory && &function != job.kernel) drop_restrict(function);
    function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
    if (!function.isDeclaration())
      strip_definition(function);
    else if (function.getName().starts_with("__candor_"))
      declare_builtin(function);
  }
  for (GlobalVariable& variable : module.globals()) {
    variable.setComdat(nullptr);
    variable.setSection("");
  }
}

} // namespace candor::lower
