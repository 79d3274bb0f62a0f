#include "compiler/lower/checks/guards.hpp"

#include <llvm/IR/MDBuilder.h>

namespace candor::lower {

void leave_if(IRBuilder<>& builder, Value* failed, function_ref<void()> report) {
  Function* function = builder.GetInsertBlock()->getParent();
  BasicBlock* leave = BasicBlock::Create(builder.getContext(), "", function);
  BasicBlock* stay = BasicBlock::Create(builder.getContext(), "", function);
  builder.CreateCondBr(failed, leave, stay, MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(leave);
  report();
  builder.CreateRetVoid();
  builder.SetInsertPoint(stay);
}

void call_report(IRBuilder<>& builder, ArrayRef<Value*> operands) {
  CallInst* call = builder.CreateCall(cast<Function>(operands[2]), operands.drop_front(3));
  call->addFnAttr(Attribute::Cold);
  call->addFnAttr(Attribute::NoMerge);
}

void expand_guards(Module& module) {
  for (CallInst* guard : calls_of(module, guard_name)) {
    BasicBlock* before = guard->getParent();
    BasicBlock* after = before->splitBasicBlock(guard);
    before->getTerminator()->eraseFromParent();
    IRBuilder<> builder(before);
    const SmallVector<Value*> operands(guard->args());
    leave_if(builder, builder.CreateICmpUGE(operands[0], operands[1]), [&] { call_report(builder, operands); });
    builder.CreateBr(after);
    guard->eraseFromParent();
  }
}

} // namespace candor::lower
