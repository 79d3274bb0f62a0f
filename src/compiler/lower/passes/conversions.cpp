// LLVM would call the compiler's run-time library for these conversions, and a GPU has no such library. Each conversion
// here has no branches, and rounds once, to the nearest value.
#include "compiler/lower/passes/conversions.hpp"

namespace candor::lower {
namespace {

constexpr unsigned word_bits = 64;

Constant* constant_like(const Value* value, uint64_t number) { return ConstantInt::get(value->getType(), number); }

Value* bits_of(IRBuilder<>& builder, Value* real) {
  return builder.CreateBitCast(real, builder.getIntNTy(real->getType()->getScalarSizeInBits()));
}

/// The fields of an IEEE 754 format.
struct Format {
  explicit Format(const Type* real)
      : bits(real->getScalarSizeInBits()), fraction_bits(real->getFPMantissaWidth() - 1),
        bias(APFloat::semanticsMaxExponent(real->getFltSemantics())) {}

  uint64_t infinite_exponent() const { return 2 * bias + 1; }

  unsigned bits;
  unsigned fraction_bits;
  uint64_t bias;
};

/// Converts the `kept_bits` highest bits of an integer, and scales the result. The lowest kept bit is a sticky bit: it
/// is set if any dropped bit was set, so the result rounds as the whole integer would.
Value* convert_highest_bits(IRBuilder<>& builder, Value* integer, bool is_signed, unsigned kept_bits, Type* real) {
  const unsigned width = std::max(word_bits, integer->getType()->getIntegerBitWidth());
  integer = builder.CreateIntCast(integer, builder.getIntNTy(width), is_signed);
  Value* negative = is_signed ? builder.CreateIsNeg(integer) : builder.getFalse();
  Value* magnitude = builder.CreateSelect(negative, builder.CreateNeg(integer), integer);
  Value* zeros = builder.CreateBinaryIntrinsic(Intrinsic::ctlz, magnitude, builder.getFalse());
  Value* dropped = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, builder.getInt32(width - kept_bits),
                                                 builder.CreateTrunc(zeros, builder.getInt32Ty()));
  Value* distance = builder.CreateZExt(dropped, integer->getType());
  Value* highest = builder.CreateLShr(magnitude, distance);
  Value* inexact = builder.CreateICmpNE(builder.CreateShl(highest, distance), magnitude);
  highest = builder.CreateOr(builder.CreateTrunc(highest, builder.getInt64Ty()),
                             builder.CreateZExt(inexact, builder.getInt64Ty()));

  const Format format(real);
  Value* exponent =
      builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateAdd(dropped, builder.getInt32(format.bias)),
                                    builder.getInt32(format.infinite_exponent()));
  Value* scale = builder.CreateShl(builder.CreateZExt(exponent, builder.getIntNTy(format.bits)), format.fraction_bits);
  Value* result = builder.CreateFMul(builder.CreateUIToFP(highest, real), builder.CreateBitCast(scale, real));
  return builder.CreateSelect(negative, builder.CreateFNeg(result), result);
}

/// Converts an integer to a float by rounding to odd. The float then rounds to a 16-bit format as the integer would.
Value* integer_to_odd_float(IRBuilder<>& builder, CastInst& conversion) {
  Type* single = builder.getFloatTy();
  return convert_highest_bits(builder, conversion.getOperand(0), isa<SIToFPInst>(conversion),
                              single->getFPMantissaWidth(), single);
}

/// Converts a double to a float by rounding to odd: between two floats, it takes the one whose lowest bit is set.
Value* double_to_odd_float(IRBuilder<>& builder, Value* exact) {
  Value* nearest = builder.CreateFPTrunc(exact, builder.getFloatTy());
  Value* back = builder.CreateFPExt(nearest, exact->getType());
  Value* too_large = builder.CreateFCmpOGT(builder.CreateUnaryIntrinsic(Intrinsic::fabs, back),
                                           builder.CreateUnaryIntrinsic(Intrinsic::fabs, exact));
  Value* toward_zero =
      builder.CreateSub(bits_of(builder, nearest), builder.CreateZExt(too_large, builder.getInt32Ty()));
  Value* inexact = builder.CreateZExt(builder.CreateFCmpONE(back, exact), builder.getInt32Ty());
  return builder.CreateBitCast(builder.CreateOr(toward_zero, inexact), builder.getFloatTy());
}

Value* wide_integer_to_float(IRBuilder<>& builder, CastInst& conversion) {
  Type* real = conversion.getType();
  if (real->is16bitFPTy()) return builder.CreateFPTrunc(integer_to_odd_float(builder, conversion), real);
  return convert_highest_bits(builder, conversion.getOperand(0), isa<SIToFPInst>(conversion), word_bits, real);
}

/// Converts by shifting the significand by the exponent. The result is undefined for a value that does not fit.
Value* float_to_wide_integer(IRBuilder<>& builder, Value* real, Type* integer) {
  if (real->getType()->is16bitFPTy()) real = builder.CreateFPExt(real, builder.getFloatTy());
  const Format format(real->getType());
  Value* bits = bits_of(builder, real);
  Value* word = builder.CreateZExt(bits, builder.getInt64Ty());
  const uint64_t leading_one = uint64_t{1} << format.fraction_bits;
  Value* significand = builder.CreateOr(builder.CreateAnd(word, leading_one - 1), leading_one);
  Value* exponent = builder.CreateAnd(builder.CreateLShr(word, format.fraction_bits), format.infinite_exponent());
  const auto distance = [&](Value* from, Value* to, unsigned width) {
    return builder.CreateBinaryIntrinsic(Intrinsic::umin, builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, to, from),
                                         builder.getInt64(width - 1));
  };
  Value* unshifted = builder.getInt64(format.bias + format.fraction_bits);
  Value* whole = builder.CreateLShr(significand, distance(exponent, unshifted, word_bits));
  Value* left = distance(unshifted, exponent, integer->getIntegerBitWidth());
  Value* magnitude = builder.CreateShl(builder.CreateZExt(whole, integer), builder.CreateZExt(left, integer));
  return builder.CreateSelect(builder.CreateIsNeg(bits), builder.CreateNeg(magnitude), magnitude);
}

Value* convert_to_integer(IRBuilder<>& builder, Value* real, Type* integer, bool is_signed) {
  if (integer->getIntegerBitWidth() > word_bits) return float_to_wide_integer(builder, real, integer);
  return is_signed ? builder.CreateFPToSI(real, integer) : builder.CreateFPToUI(real, integer);
}

} // namespace

Value* convert_with_saturation(IRBuilder<>& builder, Value* real, Type* integer, bool is_signed) {
  if (real->getType()->is16bitFPTy()) real = builder.CreateFPExt(real, builder.getFloatTy());
  const unsigned width = integer->getIntegerBitWidth();
  const APFloat one = APFloat::getOne(real->getType()->getFltSemantics());
  const APFloat past_largest = scalbn(one, static_cast<int>(width - is_signed), RoundingMode::NearestTiesToEven);
  const APFloat smallest = is_signed ? -past_largest : APFloat::getZero(one.getSemantics());
  Value* result = convert_to_integer(builder, real, integer, is_signed);
  result = builder.CreateSelect(builder.CreateFCmpOGE(real, ConstantFP::get(real->getType(), past_largest)),
                                builder.getInt(APInt::getLowBitsSet(width, width - is_signed)), result);
  result = builder.CreateSelect(builder.CreateFCmpOLE(real, ConstantFP::get(real->getType(), smallest)),
                                builder.getInt(APInt::getHighBitsSet(width, is_signed)), result);
  return builder.CreateSelect(builder.CreateFCmpUNO(real, real), constant_like(result, 0), result);
}

Value* to_float_for_rounding(IRBuilder<>& builder, CastInst& conversion) {
  Value* source = conversion.getOperand(0);
  if (source->getType()->isIntegerTy()) return integer_to_odd_float(builder, conversion);
  return source->getType()->isDoubleTy() ? double_to_odd_float(builder, source) : source;
}

void expand_wide_conversions(Module& module) {
  const auto is_wide = [](const Value* value) { return value->getType()->getIntegerBitWidth() > word_bits; };
  for (Instruction* old : all_of_type<Instruction>(module)) {
    if (old->getType()->isVectorTy()) continue;
    IRBuilder<> builder(old);
    const auto* call = dyn_cast<CallInst>(old);
    const Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
    if (isa<SIToFPInst, UIToFPInst>(old) && is_wide(old->getOperand(0)))
      replace(*old, wide_integer_to_float(builder, cast<CastInst>(*old)));
    else if (isa<FPToSIInst, FPToUIInst>(old) && is_wide(old))
      replace(*old, float_to_wide_integer(builder, old->getOperand(0), old->getType()));
    else if ((id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat) && is_wide(old))
      replace(*old, convert_with_saturation(builder, old->getOperand(0), old->getType(), id == Intrinsic::fptosi_sat));
  }
}

} // namespace candor::lower
