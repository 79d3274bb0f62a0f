#include "compiler/lower/passes/math_libraries.hpp"

#include "compiler/lower/ir/linking.hpp"
#include "compiler/lower/passes/math.hpp"
#include "compiler/lower/passes/outlining.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace candor::lower {
namespace {

/// An instruction, and the call of a library's function that may take its place.
struct Replacement {
  Instruction* old;
  std::string function;
  SmallVector<Value*, 2> arguments;
};

bool calls_math(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledFunction() && is_math_function(*call->getCalledFunction());
}

Replacement by_prefix(CallInst& call, StringRef prefix) {
  return {&call, (prefix + callee_of(call)).str(), SmallVector<Value*, 2>(call.args())};
}

SmallVector<Replacement> for_all_math(Module& module, StringRef prefix) {
  SmallVector<Replacement> all;
  for (CallInst* call : all_of_type<CallInst>(module))
    if (calls_math(*call)) all.push_back(by_prefix(*call, prefix));
  return all;
}

/// Makes the replacements for which the library has a function, and returns the new calls.
SmallVector<CallInst*> replace_from(Module& module, StringRef library, ArrayRef<Replacement> replacements) {
  if (replacements.empty()) return {};
  SmallVector<CallInst*> calls;
  for (const auto& [old, name, arguments] : replacements) {
    const auto types = map_to_vector(arguments, [](const Value* argument) { return argument->getType(); });
    calls.push_back(IRBuilder<>(old).CreateCall(
        module.getOrInsertFunction(name, FunctionType::get(old->getType(), types, false)), arguments));
  }
  link_library(module, library);
  SmallVector<CallInst*> made;
  for (const auto& [replacement, call] : zip(replacements, calls)) {
    Function* function = call->getCalledFunction();
    if (function->isDeclaration()) {
      call->eraseFromParent();
      if (function->use_empty()) function->eraseFromParent();
      continue;
    }
    function->removeFnAttrs(AttributeMask().addAttribute("target-cpu").addAttribute("target-features"));
    if (const auto* old = dyn_cast<CallInst>(replacement.old); old && is_math_fallback(old))
      call->setAttributes(old->getAttributes());
    replace(*replacement.old, call);
    made.push_back(call);
  }
  return made;
}

void inline_all(ArrayRef<CallInst*> calls) {
  for (CallInst* call : reverse(calls)) { // In this order, the part of a block that has to move is short.
    Function* function = call->getCalledFunction();
    function->setAttributes({});
    InlineFunctionInfo info;
    InlineFunction(*call, info);
    if (function->use_empty()) function->eraseFromParent();
  }
}

void call_libm_for_fallbacks(Module& module) {
  for (Function& placeholder : make_early_inc_range(module)) {
    StringRef name = placeholder.getName();
    if (!name.consume_front("candor_fallback_")) continue;
    for (CallInst* call : calls_of(module, placeholder.getName())) {
      IRBuilder<> builder(call);
      auto* rare = cast<CallInst>(
          call_math(builder, name.drop_back(call->getType()->isFloatTy() ? 1 : 0), SmallVector<Value*>(call->args())));
      rare->addFnAttr(Attribute::Cold);
      rare->addFnAttr(Attribute::NoInline);
      rare->getCalledFunction()->removeFnAttr(Attribute::Speculatable); // LLVM would turn the branch into a select.
      replace(*call, rare);
    }
    placeholder.eraseFromParent();
  }
}

bool may_approximate(const Value& value) {
  return value.getType()->isFloatTy() && isa<FPMathOperator>(value) && cast<FPMathOperator>(value).hasApproxFunc();
}

} // namespace

void apply_math_corrections(Module& module) {
  SmallVector<CallInst*> calls = replace_from(module, "corrections.bc", for_all_math(module, "candor_corrected_"));
  erase_if(calls, is_math_fallback);
  inline_all(calls);
  math_to_calls(module);
}

void use_elementary_functions(Module& module, StringRef library, unsigned max_instructions) {
  SmallVector<CallInst*> calls = replace_from(module, library, for_all_math(module, "candor_"));
  uint64_t instructions = 0;
  for (const CallInst* call : calls) instructions += call->getCalledFunction()->getInstructionCount();
  if (instructions > max_instructions) {
    for (const CallInst* call : calls)
      if (!call->getCalledFunction()->hasOneUse()) keep_out_of_line(*call->getCalledFunction());
    erase_if(calls, [](const CallInst* call) { return out_of_line_callee(*call) != nullptr; });
  }
  inline_all(calls);
  call_libm_for_fallbacks(module);
}

void use_approximations(Module& module, StringRef library) {
  using namespace PatternMatch;
  // A division by a square root becomes a product with `rsqrt`.
  for (BinaryOperator* division : all_of_type<BinaryOperator>(module)) {
    Value* square = nullptr;
    if (!may_approximate(*division) || !match(division, m_FDiv(m_Value(), m_Sqrt(m_Value(square)))) ||
        !may_approximate(*division->getOperand(1)))
      continue;
    IRBuilder<> builder(division);
    builder.setFastMathFlags(division->getFastMathFlags());
    replace(*division, builder.CreateFMul(division->getOperand(0), call_math(builder, "rsqrt", {square})));
  }

  SmallVector<Replacement> replacements;
  for (Instruction* each : all_of_type<Instruction>(module)) {
    if (!may_approximate(*each)) continue;
    if (calls_math(*each)) replacements.push_back(by_prefix(cast<CallInst>(*each), "candor_approximate_"));
    if (match(each, m_Sqrt(m_Value())))
      replacements.push_back({each, "candor_approximate_sqrtf", {each->getOperand(0)}});
    if (each->getOpcode() == Instruction::FDiv)
      replacements.push_back({each, "candor_approximate_dividef", {each->getOperand(0), each->getOperand(1)}});
  }
  inline_all(replace_from(module, library, replacements));
}

} // namespace candor::lower
