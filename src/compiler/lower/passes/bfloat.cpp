#include "compiler/lower/passes/bfloat.hpp"

#include "compiler/lower/passes/conversions.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

bool is_bfloat(const Value* value) { return value->getType()->isBFloatTy(); }

Value* widen(IRBuilder<>& builder, Value* value) {
  Value* bits = builder.CreateZExt(builder.CreateBitCast(value, builder.getInt16Ty()), builder.getInt32Ty());
  return builder.CreateBitCast(builder.CreateShl(bits, 16), builder.getFloatTy());
}

/// Rounds a float to the nearest `__bf16`, with ties to even.
Value* round_to_bfloat(IRBuilder<>& builder, Value* single) {
  constexpr unsigned quiet_bit = 0x40;
  Value* bits = builder.CreateBitCast(single, builder.getInt32Ty());
  Value* truncated = builder.CreateLShr(bits, 16);
  Value* bias = builder.CreateAdd(builder.CreateAnd(truncated, 1), builder.getInt32(0x7fff));
  Value* rounded = builder.CreateSelect(builder.CreateFCmpUNO(single, single), builder.CreateOr(truncated, quiet_bit),
                                        builder.CreateLShr(builder.CreateAdd(bits, bias), 16));
  return builder.CreateBitCast(builder.CreateTrunc(rounded, builder.getInt16Ty()), builder.getBFloatTy());
}

/// Returns the same operation on floats, or null if `old` only moves bits.
Value* compute_as_float(IRBuilder<>& builder, Instruction& old) {
  if (isa<FPTruncInst, SIToFPInst, UIToFPInst>(old)) return to_float_for_rounding(builder, cast<CastInst>(old));
  if (isa<FPExtInst>(old)) return builder.CreateFPExt(widen(builder, old.getOperand(0)), old.getType());
  if (!isa<BinaryOperator, UnaryOperator, FCmpInst, FPToSIInst, FPToUIInst, IntrinsicInst>(old) ||
      old.getType()->isStructTy())
    return nullptr;
  Type* type = is_bfloat(&old) ? builder.getFloatTy() : old.getType();
  const auto operands = map_to_vector(
      old.operand_values(), [&](Value* operand) { return is_bfloat(operand) ? widen(builder, operand) : operand; });
  if (const auto* call = dyn_cast<IntrinsicInst>(&old))
    return builder.CreateIntrinsic(type, call->getIntrinsicID(), ArrayRef(operands).drop_back());
  Instruction* copy = old.clone();
  copy->mutateType(type);
  for (const auto& [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
  return builder.Insert(copy);
}

} // namespace

void expand_bfloat_arithmetic(Module& module) {
  for (Instruction* old : all_of_type<Instruction>(module)) {
    if (!is_bfloat(old) && none_of(old->operand_values(), is_bfloat)) continue;
    IRBuilder<> builder(old);
    if (Value* result = compute_as_float(builder, *old))
      replace(*old, is_bfloat(old) ? round_to_bfloat(builder, result) : result);
  }
}

} // namespace candor::lower
