// Puts device_library/elementary.cpp in the place of calls.
#include "compiler/lower/llvm_passes.hpp"
#include "compiler/lower/math.hpp"
#include "compiler/lower/steps.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace candor::lower {

void inline_elementary_functions(Module& module, Intrinsic::ID exp2) {
  SmallVector<CallInst*> calls;
  for (const StringRef name : {"expf", "exp2f", "exp10f", "logf", "log2f"})
    for (CallInst* call : calls_of(module, name)) {
      call->setCalledFunction(module.getOrInsertFunction(("candor_" + name).str(), call->getFunctionType()));
      calls.push_back(call);
    }
  if (calls.empty()) return;
  link_library(module, "elementary.bc");
  for (CallInst* call : calls) {
    InlineFunctionInfo info;
    call->getCalledFunction()->setAttributes({});
    InlineFunction(*call, info);
  }
  const bool has_exp2 = exp2 != Intrinsic::not_intrinsic;
  for (CallInst* question : calls_of(module, "candor_has_exp2"))
    replace(*question, ConstantInt::getBool(module.getContext(), has_exp2));
  for (CallInst* call : calls_of(module, "candor_exp2"))
    if (has_exp2) replace(*call, IRBuilder<>(call).CreateIntrinsic(call->getType(), exp2, {call->getArgOperand(0)}));
  run_passes(module, "function(simplifycfg,early-cse),globaldce");
}

} // namespace candor::lower
