#include "compiler/lower/targets/cpu/lanes_below.hpp"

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
  for (CallInst* mask : calls_of(module, lanes_below_name)) {
    const unsigned width = cast<FixedVectorType>(mask->getType())->getNumElements();
    scalarize_any_and_all(*mask, width);
    IRBuilder<> builder(mask);
    Value* first = builder.CreateVectorSplat(width, mask->getArgOperand(0));
    Value* ids = builder.CreateAdd(first, builder.CreateStepVector(first->getType()));
    replace(*mask, builder.CreateICmpSLT(ids, builder.CreateVectorSplat(width, mask->getArgOperand(1))));
  }
}

} // namespace candor::lower
