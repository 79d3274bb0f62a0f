#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/passes/conversions.hpp"
#include "compiler/lower/targets/gpu/layout.hpp"
#include "compiler/lower/targets/spirv/passes.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>
#include <llvm/Transforms/Utils/LowerMemIntrinsics.h>

namespace candor::lower::spirv {
namespace {

/// Emits the exact result of an operation, at twice its width.
Value* exactly(IRBuilder<>& builder, BinaryOpIntrinsic& call) {
  Type* wide = call.getLHS()->getType()->getExtendedType();
  return builder.CreateBinOp(call.getBinaryOp(), builder.CreateIntCast(call.getLHS(), wide, call.isSigned()),
                             builder.CreateIntCast(call.getRHS(), wide, call.isSigned()));
}

Value* with_overflow(IRBuilder<>& builder, WithOverflowInst& call) {
  Value* exact = exactly(builder, call);
  Value* result = builder.CreateTrunc(exact, call.getLHS()->getType());
  Value* overflow = builder.CreateICmpNE(builder.CreateIntCast(result, exact->getType(), call.isSigned()), exact);
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(call.getType()), result, 0), overflow, 1);
}

Value* saturated(IRBuilder<>& builder, SaturatingInst& call) {
  const unsigned bits = call.getType()->getIntegerBitWidth();
  Value* exact = exactly(builder, call);
  Value* low = builder.getInt(call.isSigned() ? APInt::getSignedMinValue(bits).sext(2 * bits) : APInt(2 * bits, 0));
  Value* high = builder.getInt(APInt::getLowBitsSet(2 * bits, bits - call.isSigned()));
  exact = builder.CreateSelect(builder.CreateICmpSLT(exact, low), low, exact);
  return builder.CreateTrunc(builder.CreateSelect(builder.CreateICmpSGT(exact, high), high, exact), call.getType());
}

Value* funnel_shift(IRBuilder<>& builder, IntrinsicInst& call) {
  const unsigned width = call.getType()->getIntegerBitWidth();
  Value* bits = ConstantInt::get(call.getType(), width);
  const bool left = call.getIntrinsicID() == Intrinsic::fshl;
  Value* distance = isPowerOf2_32(width) ? builder.CreateAnd(call.getArgOperand(2), width - 1)
                                         : builder.CreateURem(call.getArgOperand(2), bits);
  Value* rest = builder.CreateSub(bits, distance);
  Value* joined = builder.CreateOr(builder.CreateShl(call.getArgOperand(0), left ? distance : rest),
                                   builder.CreateLShr(call.getArgOperand(1), left ? rest : distance));
  return builder.CreateSelect(builder.CreateIsNull(distance), call.getArgOperand(left ? 0 : 1), joined);
}

/// Reverses the order of the pieces of `step` bits.
Value* reversed(IRBuilder<>& builder, Value* value, unsigned step) {
  const unsigned bits = value->getType()->getIntegerBitWidth();
  Value* result = Constant::getNullValue(value->getType());
  for (unsigned at = 0; at < bits; at += step) {
    Value* piece = builder.CreateAnd(builder.CreateLShr(value, at), APInt::getLowBitsSet(bits, step));
    result = builder.CreateOr(builder.CreateShl(piece, bits - step - at), result);
  }
  return result;
}

Value* is_in_class(IRBuilder<>& builder, Value* value, FPClassTest classes) {
  const fltSemantics& format = value->getType()->getFltSemantics();
  Value* bits = builder.CreateBitCast(value, builder.getIntNTy(value->getType()->getScalarSizeInBits()));
  const APInt sign = APFloat::getZero(format, true).bitcastToAPInt();
  const APInt normal = APFloat::getSmallestNormalized(format).bitcastToAPInt();
  const APInt infinite = APFloat::getInf(format).bitcastToAPInt();
  const APInt quiet = APFloat::getQNaN(format).bitcastToAPInt();
  const APInt zero = APInt::getZero(sign.getBitWidth());
  // Each class of one sign is a contiguous range of encodings.
  const std::tuple<FPClassTest, APInt, APInt> ranges[] = {
      {fcPosZero, zero, zero + 1},        {fcPosSubnormal, zero + 1, normal}, {fcPosNormal, normal, infinite},
      {fcPosInf, infinite, infinite + 1}, {fcSNan, infinite + 1, quiet},      {fcQNan, quiet, sign}};
  Value* result = builder.getFalse();
  for (const auto& [kind, begin, end] : ranges)
    for (const bool negative : {false, true}) {
      if (!(classes & (negative ? fneg(kind) : kind))) continue;
      Value* distance = builder.CreateSub(bits, builder.getInt(negative ? begin | sign : begin));
      result = builder.CreateOr(builder.CreateICmpULT(distance, builder.getInt(end - begin)), result);
    }
  return result;
}

/// Emits IEEE 754's minimum or maximum, which order the two zeros. The back end would translate them as `fmin` and
/// `fmax`.
Value* ieee_min_max(IRBuilder<>& builder, IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  const bool least = id == Intrinsic::minimum || id == Intrinsic::minimumnum;
  Value* x = call.getArgOperand(0);
  Value* y = call.getArgOperand(1);
  Type* bits = builder.getIntNTy(x->getType()->getScalarSizeInBits());
  Value* if_equal = builder.CreateBinOp(least ? Instruction::Or : Instruction::And, builder.CreateBitCast(x, bits),
                                        builder.CreateBitCast(y, bits));
  Value* result = builder.CreateSelect(least ? builder.CreateFCmpOLT(x, y) : builder.CreateFCmpOGT(x, y), x, y);
  result = builder.CreateSelect(builder.CreateFCmpOEQ(x, y), builder.CreateBitCast(if_equal, x->getType()), result);
  // If either operand is a NaN, the result so far is `y`.
  Value* keeps_x_if_nan = id == Intrinsic::minimum || id == Intrinsic::maximum ? x : y;
  return builder.CreateSelect(builder.CreateFCmpUNO(keeps_x_if_nan, keeps_x_if_nan), x, result);
}

/// Counts in words of 64 bits, for an integer of a width that SPIR-V lacks.
Value* count_bits(IRBuilder<>& builder, IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  const unsigned bits = call.getType()->getIntegerBitWidth();
  const unsigned words = divideCeil(bits, 64);
  Value* value = builder.CreateZExt(call.getArgOperand(0), builder.getIntNTy(64 * words));
  if (id == Intrinsic::ctlz) value = builder.CreateShl(value, 64 * words - bits);
  Value* count = builder.getInt64(id == Intrinsic::ctpop ? 0 : bits);
  for (unsigned index = 0; index < words; ++index) { // Of the words that are not zero, the last one decides.
    const uint64_t skipped = uint64_t{64} * (words - 1 - index);
    Value* word = builder.CreateTrunc(builder.CreateLShr(value, id == Intrinsic::cttz ? skipped : uint64_t{64} * index),
                                      builder.getInt64Ty());
    if (id == Intrinsic::ctpop) {
      count = builder.CreateAdd(builder.CreateUnaryIntrinsic(id, word), count);
    } else {
      Value* zeros = builder.CreateBinaryIntrinsic(id, word, builder.getFalse());
      count =
          builder.CreateSelect(builder.CreateIsNull(word), count, builder.CreateAdd(zeros, builder.getInt64(skipped)));
    }
  }
  return builder.CreateZExtOrTrunc(count, call.getType());
}

/// Expands an intrinsic that SPIR-V lacks. Returns null if SPIR-V has it.
Value* expand(IRBuilder<>& builder, IntrinsicInst& call) {
  Value* x = call.getArgOperand(0);
  if (auto* checked = dyn_cast<WithOverflowInst>(&call)) return with_overflow(builder, *checked);
  if (auto* order = dyn_cast<CmpIntrinsic>(&call))
    return builder.CreateSub(
        builder.CreateZExt(builder.CreateICmp(order->getGTPredicate(), x, order->getRHS()), call.getType()),
        builder.CreateZExt(builder.CreateICmp(order->getLTPredicate(), x, order->getRHS()), call.getType()));
  switch (call.getIntrinsicID()) {
  case Intrinsic::fshl:
  case Intrinsic::fshr: return funnel_shift(builder, call);
  case Intrinsic::bswap: return reversed(builder, x, 8);
  case Intrinsic::bitreverse: return reversed(builder, x, 1);
  case Intrinsic::is_fpclass: return is_in_class(builder, x, static_cast<FPClassTest>(literal_argument(call, 1)));
  case Intrinsic::minimum:
  case Intrinsic::maximum:
  case Intrinsic::minimumnum:
  case Intrinsic::maximumnum: return ieee_min_max(builder, call);
  case Intrinsic::canonicalize:
  case Intrinsic::arithmetic_fence: return x;
  case Intrinsic::fptosi_sat: return convert_with_saturation(builder, x, call.getType(), true);
  case Intrinsic::fptoui_sat: return convert_with_saturation(builder, x, call.getType(), false);
  case Intrinsic::fmuladd:
    return instruction(builder, "ocl_mad", x->getType(), {x, call.getArgOperand(1), call.getArgOperand(2)});
  case Intrinsic::ptrmask: {
    Value* dropped =
        builder.CreateAnd(builder.CreatePtrToInt(x, builder.getInt64Ty()), builder.CreateNot(call.getArgOperand(1)));
    return builder.CreatePtrAdd(x, builder.CreateNeg(dropped));
  }
  default: break;
  }
  if (is_native_width(call.getType())) return nullptr;
  if (is_contained({Intrinsic::ctlz, Intrinsic::cttz, Intrinsic::ctpop}, call.getIntrinsicID()))
    return count_bits(builder, call);
  if (auto* clamped = dyn_cast<SaturatingInst>(&call)) return saturated(builder, *clamped);
  if (auto* extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return builder.CreateSelect(builder.CreateICmp(extreme->getPredicate(), x, extreme->getRHS()), x,
                                extreme->getRHS());
  if (call.getIntrinsicID() == Intrinsic::abs)
    return builder.CreateSelect(builder.CreateIsNeg(x), builder.CreateNeg(x), x);
  return nullptr;
}

void expand_as_loop(MemIntrinsic& call) {
  const TargetTransformInfo costs(call.getDataLayout());
  if (auto* set = dyn_cast<MemSetInst>(&call)) expandMemSetAsLoop(set);
  if (auto* copy = dyn_cast<MemCpyInst>(&call)) expandMemCpyAsLoop(copy, costs);
  if (auto* move = dyn_cast<MemMoveInst>(&call)) expandMemMoveAsLoop(move, costs);
  call.eraseFromParent();
}

/// Expands a short copy or fill into accesses of whole words, and returns whether it did. LLVM's loop would move a
/// structure byte by byte, and keep it out of registers.
bool expand_in_words(MemIntrinsic& call) {
  constexpr uint64_t max_words = 64;
  auto* copy = dyn_cast<MemTransferInst>(&call);
  const auto* length = dyn_cast<ConstantInt>(call.getLength());
  if (!length) return false;
  const Align alignment =
      std::min({Align(8), call.getDestAlign().valueOrOne(), copy ? copy->getSourceAlign().valueOrOne() : Align(8)});
  const uint64_t word = commonAlignment(alignment, length->getZExtValue()).value();
  if (length->getZExtValue() > max_words * word) return false;

  IRBuilder<> builder(&call);
  IntegerType* type = builder.getIntNTy(word * 8);
  SmallVector<Value*> words; // All words are read first, since the two sides may overlap.
  for (uint64_t at = 0; at < length->getZExtValue(); at += word)
    words.push_back(copy ? builder.CreateAlignedLoad(
                               type, builder.CreatePtrAdd(copy->getRawSource(), builder.getInt64(at)), Align(word))
                         : builder.CreateMul(builder.CreateZExt(call.getArgOperand(1), type),
                                             builder.getInt(APInt::getSplat(word * 8, APInt(8, 1)))));
  for (const auto [index, value] : enumerate(words))
    builder.CreateAlignedStore(value, builder.CreatePtrAdd(call.getRawDest(), builder.getInt64(index * word)),
                               Align(word));
  call.eraseFromParent();
  return true;
}

void expand_intrinsics(Function& function) {
  for (IntrinsicInst* call : all_of_type<IntrinsicInst>(function)) {
    if (call->arg_empty()) continue;
    IRBuilder<> builder(call);
    if (Value* expanded = expand(builder, *call)) replace(*call, expanded);
  }
}

void expand_wide_divisions(Function& function) {
  for (BinaryOperator* operation : all_of_type<BinaryOperator>(function)) {
    if (!operation->isIntDivRem() || operation->getType()->getScalarSizeInBits() <= 64) continue;
    const bool remainder = operation->getOpcode() == Instruction::URem || operation->getOpcode() == Instruction::SRem;
    if (remainder)
      expandRemainder(operation);
    else
      expandDivision(operation);
  }
}

/// Replaces `__bf16` and `__float128`, which SPIR-V lacks, by integers. At this point a kernel only moves such values.
void retype_unsupported_floats(Function& function) {
  const auto integer_for = [&](const Value* value) -> Type* {
    const Type* type = value->getType();
    if (!type->isBFloatTy() && !type->isFP128Ty()) return nullptr;
    return Type::getIntNTy(function.getContext(), type->getScalarSizeInBits());
  };
  for (Instruction& each : instructions(function)) {
    if (Type* integer = integer_for(&each)) each.mutateType(integer);
    for (Use& operand : each.operands())
      if (Type* integer = integer_for(operand); integer && isa<Constant>(operand))
        operand.set(ConstantExpr::getBitCast(cast<Constant>(operand), integer));
  }
}

} // namespace

void expand_operations(Function& function) {
  retype_unsupported_floats(function);
  for (MemIntrinsic* call : all_of_type<MemIntrinsic>(function))
    if (!expand_in_words(*call)) expand_as_loop(*call);
  expand_intrinsics(function);
  expand_wide_divisions(function);
  remove_freezes(function);
  expand_intrinsics(function); // The last two calls have added intrinsics.
  run_passes(function, "instsimplify,dce");
}

} // namespace candor::lower::spirv
