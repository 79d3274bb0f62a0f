#include "compiler/lower/passes/contraction.hpp"

#include "format/contraction.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

StringRef mode_of(const Function& function) {
  return function.getFnAttribute(contraction::attribute).getValueAsString();
}

/// Returns the functions that have a pragma, and all that they call.
SetVector<Function*> under_pragmas(Module& module) {
  SetVector<Function*> found;
  for (Function& function : module)
    if (mode_of(function) == contraction::by_pragma) found.insert(&function);
  for (size_t next = 0; next < found.size(); ++next)
    for (const CallBase* call : all_of_type<CallBase>(*found[next]))
      if (Function* callee = call->getCalledFunction()) found.insert(callee);
  return found;
}

bool is_multiply_add(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::fmuladd;
}

void split(Instruction& multiply_add) {
  IRBuilder<> builder(&multiply_add);
  builder.setFastMathFlags(multiply_add.getFastMathFlags());
  Value* product = builder.CreateFMul(multiply_add.getOperand(0), multiply_add.getOperand(1));
  replace(multiply_add, builder.CreateFAdd(product, multiply_add.getOperand(2)));
}

/// Replaces `old` by a fused multiply-add. Under -ffast-math, it uses `llvm.fmuladd`, which LLVM may rewrite further.
void replace_by_fma(Instruction& old, Value* a, Value* b, Value* addend) {
  const Intrinsic::ID fused = old.hasAllowReassoc() ? Intrinsic::fmuladd : Intrinsic::fma;
  replace(old, IRBuilder<>(&old).CreateIntrinsic(fused, {old.getType()}, {a, b, addend}, &old));
}

/// Fuses a sum with a product among its operands. A product with other uses is left alone, so that all its uses see the
/// same value.
void fuse_with_product(Instruction& sum) {
  for (const unsigned side : {0, 1}) {
    Value* term = sum.getOperand(side);
    const auto* negation = dyn_cast<UnaryOperator>(term);
    auto* product = dyn_cast<Instruction>(negation ? negation->getOperand(0) : term);
    if (!product || !is_contractible_product(*product) || !product->hasOneUse() || !term->hasOneUse()) continue;

    IRBuilder<> builder(&sum);
    const bool subtracts = sum.getOpcode() == Instruction::FSub;
    Value* factor = product->getOperand(0);
    Value* addend = sum.getOperand(1 - side);
    if ((subtracts && side == 1) != (negation != nullptr)) factor = builder.CreateFNeg(factor);
    if (subtracts && side == 0) addend = builder.CreateFNeg(addend);
    replace_by_fma(sum, factor, product->getOperand(1), addend);
    if (negation) cast<Instruction>(term)->eraseFromParent();
    product->eraseFromParent();
    return;
  }
}

bool is_contractible_sum(const Instruction& instruction) {
  return is_contained({Instruction::FAdd, Instruction::FSub}, instruction.getOpcode()) &&
         instruction.hasAllowContract();
}

} // namespace

void allow_contraction(Module& module) {
  const SetVector<Function*> restricted = under_pragmas(module);
  for (Function& function : module) {
    if (mode_of(function) == contraction::off) {
      for (Instruction* instruction : all_of_type<Instruction>(function)) {
        if (isa<FPMathOperator>(instruction)) instruction->setHasAllowContract(false);
        if (is_multiply_add(*instruction)) split(*instruction);
      }
    } else if (mode_of(function).empty() && !restricted.contains(&function)) {
      for (BinaryOperator* operation : all_of_type<BinaryOperator>(function))
        if (isa<FPMathOperator>(operation)) operation->setHasAllowContract(true);
    }
  }
}

bool is_contractible_product(const Value& value) {
  const auto* product = dyn_cast<BinaryOperator>(&value);
  return product && product->getOpcode() == Instruction::FMul && product->hasAllowContract();
}

void contract(Job& job) {
  const TargetInfo& target = *job.target;
  for (IntrinsicInst* call : all_of_type<IntrinsicInst>(*job.module)) {
    if (!is_multiply_add(*call)) continue;
    if (target.has_fma(*call->getType()))
      replace_by_fma(*call, call->getArgOperand(0), call->getArgOperand(1), call->getArgOperand(2));
    else
      split(*call);
  }
  SmallVector<Instruction*> sums = all_of_type<Instruction>(*job.module);
  erase_if(sums,
           [&](const Instruction* sum) { return !is_contractible_sum(*sum) || !target.has_fma(*sum->getType()); });
  for (Instruction* sum : sums) fuse_with_product(*sum);

  for (Instruction* instruction : all_of_type<Instruction>(*job.module))
    if (isa<FPMathOperator>(instruction) && !instruction->hasAllowReassoc()) instruction->setHasAllowContract(false);
}

} // namespace candor::lower
