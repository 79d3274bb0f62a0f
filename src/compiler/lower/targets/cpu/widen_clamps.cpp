// Widens the operations that keep an index within bounds. A vector that lies away from the bounds keeps its stride, so
// a stencil needs gathers only at its edges.
#include "compiler/lower/targets/cpu/widen.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {

WideValue Widener::strided_select(WideValue result, ArrayRef<WideValue> operands) {
  Value* condition = builder_.CreateFreeze(vector(operands[0]));
  Value* all_true = is_full(condition);
  Value* all_false = builder_.CreateNot(any(condition));
  const WideValue& a = operands[1];
  const WideValue& b = operands[2];
  Value* a_holds = a.shape.is_strided() ? a.exact : builder_.getFalse();
  Value* b_holds = b.shape.is_strided() ? builder_.CreateLogicalAnd(all_false, b.exact) : builder_.getFalse();
  result.exact = builder_.CreateSelect(all_true, a_holds, b_holds);
  // A side that no lane takes may be poison.
  result.scalar = builder_.CreateFreeze(builder_.CreateSelect(all_true, a.scalar, b.scalar));
  return result;
}

WideValue Widener::strided_clamp(const Instruction& clamp, WideValue result, ArrayRef<WideValue> operands) {
  if (isa<SelectInst>(clamp)) return strided_select(result, operands);
  const unsigned side = operands[0].shape.is_strided() ? 0 : 1;
  const WideValue& index = operands[side];
  Value* bound = operands[1 - side].scalar;
  const auto* extremum = dyn_cast<MinMaxIntrinsic>(&clamp);
  // A lane is within the bound if this holds for its index. A saturating subtraction bounds it from below.
  const CmpInst::Predicate within =
      extremum ? CmpInst::getNonStrictPredicate(extremum->getPredicate()) : CmpInst::ICMP_UGE;

  Value* low = index.scalar;
  Value* high = builder_.CreateAdd(low, ConstantInt::getSigned(low->getType(), index.shape.stride * (width_ - 1)));
  if (index.shape.stride < 0) std::swap(low, high);
  Value* holds = builder_.CreateICmp(within, ICmpInst::isGE(within) ? low : high, bound);
  Value* does_not_wrap =
      CmpInst::isSigned(within) ? builder_.CreateICmpSLE(low, high) : builder_.CreateICmpULE(low, high);
  result.exact = builder_.CreateLogicalAnd(index.exact, builder_.CreateAnd(holds, does_not_wrap));
  result.scalar = extremum ? index.scalar : builder_.CreateSub(index.scalar, bound);
  return result;
}

} // namespace candor::lower
