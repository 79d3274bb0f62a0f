#include "compiler/lower/passes/math_libraries.hpp"

#include "compiler/lower/ir/linking.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/passes/math.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace candor::lower {
namespace {

/// Inlines the function `prefix` + NAME of `library` at each call of a math function NAME for which the library has
/// one. Returns whether it replaced any call.
bool inline_replacements(Module& module, StringRef library, StringRef prefix) {
  SmallVector<std::pair<CallInst*, std::string>> calls;
  for (CallInst* call : all_of_type<CallInst>(module)) {
    if (!call->getCalledFunction() || !is_math_function(*call->getCalledFunction())) continue;
    calls.emplace_back(call, (prefix + callee_of(*call)).str());
    module.getOrInsertFunction(calls.back().second, call->getFunctionType());
  }
  if (calls.empty()) return false;
  link_library(module, library);

  bool replaced = false;
  for (const auto& [call, name] : calls) {
    Function* replacement = module.getFunction(name);
    if (replacement->isDeclaration()) continue;
    replacement->setAttributes({});
    call->setCalledFunction(replacement);
    InlineFunctionInfo info;
    InlineFunction(*call, info);
    replaced = true;
  }
  for (const auto& [call, name] : calls)
    if (Function* unused = module.getFunction(name)) unused->eraseFromParent();
  return replaced;
}

} // namespace

void apply_math_corrections(Module& module) {
  if (inline_replacements(module, "corrections.bc", "candor_corrected_")) math_to_calls(module);
}

void inline_elementary_functions(Module& module, Intrinsic::ID exp2) {
  if (!inline_replacements(module, "elementary.bc", "candor_")) return;
  const bool has_exp2 = exp2 != Intrinsic::not_intrinsic;
  for (CallInst* question : calls_of(module, "candor_has_exp2"))
    replace(*question, ConstantInt::getBool(module.getContext(), has_exp2));
  for (CallInst* call : calls_of(module, "candor_native_exp2"))
    if (has_exp2) replace(*call, IRBuilder<>(call).CreateIntrinsic(call->getType(), exp2, {call->getArgOperand(0)}));
  run_passes(module, "function(simplifycfg,early-cse),globaldce");
}

} // namespace candor::lower
