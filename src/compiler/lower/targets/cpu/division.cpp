#include "compiler/lower/targets/cpu/division.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

/// Gives the users of `original` the value `fast`, and runs `original` in its place only if `is_unusual`.
void keep_as_slow_path(Instruction& original, Value* is_unusual, Value* fast) {
  BasicBlock* before = original.getParent();
  Instruction* end = SplitBlockAndInsertIfThen(is_unusual, original.getIterator(), /*Unreachable=*/false,
                                               MDBuilder(original.getContext()).createUnlikelyBranchWeights());
  PHINode* result = IRBuilder<>(&original).CreatePHI(original.getType(), 2);
  original.replaceAllUsesWith(result);
  original.moveBefore(end->getIterator());
  result->addIncoming(fast, before);
  result->addIncoming(&original, end->getParent());
}

/// Emits the quotient of two vectors of 32-bit integers. A quotient that is not whole is at least one part in 2^32
/// away from the next integer, so an error far below that does not change its truncation. `common_divisor` is the
/// scalar in all lanes of `divisor`, or null.
Value* divide_as_doubles(IRBuilder<>& builder, Value* dividend, Value* divisor, Value* common_divisor, bool is_signed) {
  auto* type = cast<FixedVectorType>(dividend->getType());
  const auto to_real = [&](Value* integer) {
    Type* real = integer->getType()->getWithNewType(builder.getDoubleTy());
    return is_signed ? builder.CreateSIToFP(integer, real) : builder.CreateUIToFP(integer, real);
  };
  Value* quotient = nullptr;
  if (common_divisor) {
    // The inverse is slightly too large, so that a whole quotient is not rounded below itself.
    Value* inverse = builder.CreateFDiv(ConstantFP::get(builder.getDoubleTy(), 1 + 0x1p-40), to_real(common_divisor));
    quotient = builder.CreateFMul(to_real(dividend), builder.CreateVectorSplat(type->getNumElements(), inverse));
  } else {
    Value* numerator = to_real(dividend);
    quotient = builder.CreateFDiv(numerator, to_real(divisor));
  }
  return is_signed ? builder.CreateFPToSI(quotient, type) : builder.CreateFPToUI(quotient, type);
}

void speed_up_integer_division(BinaryOperator& division) {
  IRBuilder<> builder(&division);
  Type* type = division.getType();
  const unsigned opcode = division.getOpcode();
  const bool is_wide = type->getScalarSizeInBits() == 64;
  // 64-bit lanes take the fast path only with values from 0 to INT_MAX, so signed conversions suit them all.
  const bool is_signed = is_wide || opcode == Instruction::SDiv || opcode == Instruction::SRem;
  const auto resize = [&](Value* value, unsigned bits) {
    return builder.CreateIntCast(value, value->getType()->getWithNewBitWidth(bits), is_signed);
  };
  Value* dividend = builder.CreateFreeze(division.getOperand(0)); // Inactive lanes may hold poison.
  Value* divisor = division.getOperand(1);
  Value* common_divisor = getSplatValue(divisor);

  // Division by 0 must still fault, and so must that of the lowest integer by -1.
  Value* one = ConstantInt::get(type, 1);
  Value* is_unusual = builder.CreateICmpULE(is_signed && !is_wide ? builder.CreateAdd(divisor, one) : divisor,
                                            ConstantInt::get(type, is_signed && !is_wide ? 1 : 0));
  if (is_wide) {
    Value* both = builder.CreateOr(dividend, divisor);
    is_unusual = builder.CreateOr(is_unusual, builder.CreateICmpUGT(both, ConstantInt::get(type, INT32_MAX)));
  }

  Value* narrow_dividend = resize(dividend, 32);
  Value* narrow_divisor = resize(divisor, 32);
  Value* fast = divide_as_doubles(builder, narrow_dividend, narrow_divisor,
                                  common_divisor ? resize(common_divisor, 32) : nullptr, is_signed);
  if (opcode == Instruction::SRem || opcode == Instruction::URem)
    fast = builder.CreateSub(narrow_dividend, builder.CreateMul(fast, narrow_divisor));
  fast = resize(fast, type->getScalarSizeInBits());
  keep_as_slow_path(division, builder.CreateOrReduce(is_unusual), fast);
}

} // namespace

bool add_fast_integer_division(Module& module) {
  bool changed = false;
  for (BinaryOperator* operation : all_of_type<BinaryOperator>(module)) {
    const auto* type = dyn_cast<FixedVectorType>(operation->getType());
    if (!operation->isIntDivRem() || !type || type->getNumElements() < 4 || isa<Constant>(operation->getOperand(1)) ||
        !is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits()))
      continue;
    speed_up_integer_division(*operation);
    changed = true;
  }
  return changed;
}

} // namespace candor::lower
