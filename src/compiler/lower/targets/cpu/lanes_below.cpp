#include "compiler/lower/targets/cpu/lanes_below.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/PatternMatch.h>

namespace candor::lower {
namespace {

/// Replaces each test of whether any or all lanes of a mask are set by a scalar test of its first or its last lane.
void scalarize_any_and_all(CallInst& mask, unsigned width) {
  using namespace PatternMatch;
  for (User* bits : to_vector(mask.users()))
    for (User* user : to_vector(bits->users())) {
      auto* test = dyn_cast<ICmpInst>(user);
      if (!isa<BitCastInst>(bits) || !test || !test->isEquality()) continue;
      const bool asks_for_all = match(test->getOperand(1), m_AllOnes());
      if (!asks_for_all && !match(test->getOperand(1), m_Zero())) continue;
      IRBuilder<> builder(test);
      Value* lane = builder.CreateAdd(mask.getArgOperand(0), builder.getInt32(asks_for_all ? width - 1 : 0));
      const bool if_set = asks_for_all == (test->getPredicate() == CmpInst::ICMP_EQ);
      replace(*test, builder.CreateICmp(if_set ? CmpInst::ICMP_SLT : CmpInst::ICMP_SGE, lane, mask.getArgOperand(1)));
    }
}

/// Computes masks as integers with a bit for each lane, where they come only from placeholders and uniform conditions.
/// A test of such a mask then needs no vector instruction.
class ScalarMasks {
public:
  /// Returns null if the mask depends on anything else.
  Value* bits_of(Value* mask, unsigned depth = 0) {
    constexpr unsigned max_depth = 32;
    if (const auto found = known_.find(mask); found != known_.end()) return found->second;
    Value* bits = depth < max_depth ? compute(mask, depth + 1) : nullptr;
    return known_[mask] = bits;
  }

private:
  Value* compute(Value* mask, unsigned depth) {
    const unsigned width = cast<FixedVectorType>(mask->getType())->getNumElements();
    Type* type = Type::getIntNTy(mask->getContext(), width);
    if (auto* constant = dyn_cast<Constant>(mask)) return ConstantExpr::getBitCast(constant, type);
    auto* instruction = dyn_cast<Instruction>(mask);
    if (!instruction) return nullptr;
    IRBuilder<> builder(instruction);
    if (Value* uniform = getSplatValue(mask)) return builder.CreateSExt(builder.CreateFreeze(uniform), type);
    if (callee_of(*instruction) == lanes_below_name) {
      const auto argument = [&](unsigned index) {
        return builder.CreateSExt(builder.CreateFreeze(instruction->getOperand(index)), builder.getInt64Ty());
      };
      Value* first = argument(0);
      Value* count =
          builder.CreateBinaryIntrinsic(Intrinsic::smax, builder.CreateSub(argument(1), first), builder.getInt64(0));
      count = builder.CreateBinaryIntrinsic(Intrinsic::smin, count, builder.getInt64(width));
      return builder.CreateTrunc(builder.CreateNot(builder.CreateShl(builder.getInt64(-1), count)), type);
    }
    const bool is_select = isa<SelectInst>(mask) && instruction->getOperand(0)->getType()->isVectorTy();
    if (!is_select && !isa<FreezeInst>(mask) && !instruction->isBitwiseLogicOp()) return nullptr;
    const auto bits = map_to_vector(instruction->operand_values(), [&](Value* each) { return bits_of(each, depth); });
    if (is_contained(bits, nullptr)) return nullptr;
    if (isa<FreezeInst>(mask)) return builder.CreateFreeze(bits[0]);
    if (!is_select) return builder.CreateBinOp(cast<BinaryOperator>(mask)->getOpcode(), bits[0], bits[1]);
    Value* chosen = builder.CreateAnd(bits[0], builder.CreateFreeze(bits[1]));
    return builder.CreateOr(chosen, builder.CreateAnd(builder.CreateNot(bits[0]), builder.CreateFreeze(bits[2])));
  }

  DenseMap<Value*, Value*> known_;
};

} // namespace

Value* lanes_below(IRBuilderBase& builder, Value* first, Value* limit, unsigned width) {
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      lanes_below_name, FixedVectorType::get(builder.getInt1Ty(), width), first->getType(), limit->getType());
  auto* function = cast<Function>(callee.getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->addRetAttr(Attribute::NoUndef);
  return builder.CreateCall(callee, {first, limit});
}

void expand_lanes_below(Module& module) {
  const SmallVector<CallInst*> masks = calls_of(module, lanes_below_name);
  if (masks.empty()) return;
  const unsigned width = cast<FixedVectorType>(masks[0]->getType())->getNumElements();
  for (CallInst* mask : masks) scalarize_any_and_all(*mask, width);
  ScalarMasks scalar_masks;
  for (BitCastInst* conversion : all_of_type<BitCastInst>(module))
    if (conversion->getSrcTy() == masks[0]->getType() && conversion->getDestTy()->isIntegerTy())
      if (Value* bits = scalar_masks.bits_of(conversion->getOperand(0))) replace(*conversion, bits);
  for (CallInst* mask : masks) {
    IRBuilder<> builder(mask);
    Value* first = builder.CreateVectorSplat(width, mask->getArgOperand(0));
    Value* ids = builder.CreateAdd(first, builder.CreateStepVector(first->getType()));
    replace(*mask, builder.CreateICmpSLT(ids, builder.CreateVectorSplat(width, mask->getArgOperand(1))));
  }
}

} // namespace candor::lower
