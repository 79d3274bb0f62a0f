#include "compiler/lower/passes/host_flags.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace candor::lower {
namespace {

/// Returns whether a block reports a failure of UndefinedBehaviorSanitizer.
bool reports_to_sanitizer(const BasicBlock& block) {
  return any_of(block, [](const Instruction& instruction) {
    return callee_of(instruction).starts_with("__ubsan_handle_") || callee_of(instruction) == "llvm.ubsantrap";
  });
}

void remove_sanitizer_branches(Function& function) {
  for (BranchInst* branch : all_of_type<BranchInst>(function)) {
    if (!branch->isConditional()) continue;
    for (const unsigned side : {0, 1})
      if (reports_to_sanitizer(*branch->getSuccessor(side)))
        branch->setCondition(ConstantInt::getBool(function.getContext(), side == 1));
  }
}

bool is_instrumentation(const CallInst& call) {
  return isa<InstrProfInstBase>(call) || callee_of(call).starts_with("__ubsan_") ||
         callee_of(call).starts_with("__cyg_profile_") || callee_of(call).starts_with("llvm.var.annotation");
}

/// Returns whether work-items of this kernel may see each other's writes.
bool communicates(const Module& module) {
  return any_of(module, [](const Function& function) {
    const std::optional<Builtin> builtin = builtin_named(function.getName());
    return builtin && !function.use_empty() && info_of(*builtin).synchronizes();
  });
}

/// Removes `__restrict` from the parameters. LLVM takes it to mean that nothing else writes the memory during the call,
/// not even another work-item, and so would move a load above a barrier.
void drop_restrict(Function& function) {
  for (Argument& parameter : function.args()) parameter.removeAttr(Attribute::NoAlias);
}

void strip_definition(Function& function) {
  LLVMContext& context = function.getContext();
  for (InvokeInst* invoke : all_of_type<InvokeInst>(function)) changeToCall(invoke);
  remove_sanitizer_branches(function);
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

void strip_host_flags(Job& job) {
  Module& module = *job.module;
  for (CallInst* call : calls_of(module, Builtin::is_device)) replace(*call, ConstantInt::getTrue(module.getContext()));
  const bool shares_memory = communicates(module);
  for (Function& function : module) {
    if (function.isIntrinsic()) continue;
    if (shares_memory && &function != job.kernel) drop_restrict(function);
    function.setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
    if (!function.isDeclaration())
      strip_definition(function);
    else if (const std::optional<Builtin> builtin = builtin_named(function.getName()))
      set_builtin_attributes(function, *builtin);
  }
  for (GlobalVariable& variable : module.globals()) {
    variable.setComdat(nullptr);
    variable.setSection("");
  }
}

} // namespace candor::lower
