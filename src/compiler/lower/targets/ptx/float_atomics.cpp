#include "compiler/lower/targets/ptx/float_atomics.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

/// Computes a value in one of two ways at the builder's position, and leaves the builder behind it.
Value* branch_on(IRBuilder<>& builder, Value* condition, function_ref<Value*()> if_true,
                 function_ref<Value*()> if_false) {
  Instruction* next = &*builder.GetInsertPoint();
  Instruction* true_end = nullptr;
  Instruction* false_end = nullptr;
  SplitBlockAndInsertIfThenElse(condition, next, &true_end, &false_end);
  PHINode* result = IRBuilder<>(next).CreatePHI(builder.getFloatTy(), 2);
  for (const auto& [end, compute] : {std::pair(true_end, if_true), std::pair(false_end, if_false)}) {
    builder.SetInsertPoint(end);
    Value* value = compute();
    result->addIncoming(value, end->getParent());
  }
  builder.SetInsertPoint(next);
  return result;
}

void add_exactly(AtomicRMWInst& addition) {
  IRBuilder<> builder(&addition);
  Type* real = addition.getType();
  Value* address = addition.getPointerOperand();
  Value* operand = addition.getValOperand();
  const Align align = addition.getAlign();
  const AtomicOrdering order = addition.getOrdering();
  const SyncScope::ID scope = addition.getSyncScopeID();
  const auto bits_of = [&](Value* number) { return builder.CreateBitCast(number, builder.getInt32Ty()); };

  // A zero changes nothing but a negative zero. Unlike a load, this does not make the thread wait.
  const auto add_zero = [&] {
    Value* outcome = builder.CreateAtomicCmpXchg(address, builder.getInt32(1U << 31), bits_of(operand), align, order,
                                                 AtomicOrdering::Monotonic, scope);
    return builder.CreateBitCast(builder.CreateExtractValue(outcome, 0), real);
  };
  // Most other tiny operands change nothing either. PTX has no atomic subtraction, so the back end writes a loop for
  // it.
  const auto add_tiny = [&] {
    LoadInst* seen = builder.CreateAlignedLoad(real, address, align);
    seen->setAtomic(AtomicOrdering::Monotonic, scope);
    return branch_on(
        builder, builder.CreateICmpEQ(bits_of(builder.CreateFAdd(seen, operand)), bits_of(seen)), [&] { return seen; },
        [&] {
          return builder.CreateAtomicRMW(AtomicRMWInst::FSub, address, builder.CreateFNeg(operand), align, order,
                                         scope);
        });
  };
  Value* size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, operand);
  Value* old = branch_on(
      builder, builder.CreateFCmpOLT(size, ConstantFP::get(real, 0x1p-100)),
      [&] { return branch_on(builder, builder.CreateIsNull(bits_of(size)), add_zero, add_tiny); },
      [&] { return builder.Insert(addition.clone()); });
  replace(addition, old);
}

} // namespace

void keep_subnormals_in_atomics(Module& module) {
  for (AtomicRMWInst* addition : all_of_type<AtomicRMWInst>(module))
    if (addition->getOperation() == AtomicRMWInst::FAdd && addition->getType()->isFloatTy()) add_exactly(*addition);
}

} // namespace candor::lower
