#include "compiler/lower/ir/helpers.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {

SmallVector<CallInst*> calls_of(Module& module, StringRef name) {
  SmallVector<CallInst*> calls;
  if (Function* function = module.getFunction(name))
    for (User* user : function->users())
      if (auto* call = dyn_cast<CallInst>(user); call && call->getCalledOperand() == function) calls.push_back(call);
  return calls;
}

void replace(Instruction& old, Value* replacement) {
  if (!old.getType()->isVoidTy()) old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

StringRef callee_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call && call->getCalledFunction() ? call->getCalledFunction()->getName() : "";
}

Value* accessed_address(Instruction& instruction) {
  if (auto* change = dyn_cast<AtomicRMWInst>(&instruction)) return change->getPointerOperand();
  if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) return swap->getPointerOperand();
  if (auto* copy = dyn_cast<MemIntrinsic>(&instruction)) return copy->getRawDest();
  return getLoadStorePointerOperand(&instruction);
}

LoadInst* load_at(IRBuilderBase& builder, Type* type, Value* base, uint64_t offset) {
  return builder.CreateLoad(type, builder.CreatePtrAdd(base, builder.getInt64(offset)));
}

uint64_t literal_argument(const CallInst& call, unsigned index) {
  if (const auto* literal = dyn_cast<ConstantInt>(call.getArgOperand(index))) return literal->getZExtValue();
  fail_at(call, Report(Code::build_failed, "argument {} of {} is not a constant", index + 1, callee_of(call).str()));
}

bool has_loops(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

void add_loop_property(BranchInst& back, StringRef property, ArrayRef<Metadata*> values) {
  LLVMContext& context = back.getContext();
  SmallVector<Metadata*> operands{MDString::get(context, property)};
  append_range(operands, values);
  SmallVector<Metadata*> properties{nullptr, MDNode::get(context, operands)};
  if (const MDNode* earlier = back.getMetadata(LLVMContext::MD_loop))
    append_range(properties, drop_begin(earlier->operands()));
  MDNode* loop = MDNode::getDistinct(context, properties);
  loop->replaceOperandWith(0, loop);
  back.setMetadata(LLVMContext::MD_loop, loop);
}

void disable_loop_transforms(BranchInst& back) { add_loop_property(back, "llvm.loop.disable_nonforced", {}); }

Function* append_parameters(Function& old, Type* result, ArrayRef<Type*> more_parameters) {
  SmallVector<Type*> parameters(old.getFunctionType()->params());
  parameters.append(more_parameters.begin(), more_parameters.end());
  Function* longer =
      Function::Create(FunctionType::get(result, parameters, false), old.getLinkage(), "", old.getParent());
  longer->takeName(&old);
  longer->setAttributes(old.getAttributes());
  longer->setSubprogram(old.getSubprogram());
  longer->splice(longer->end(), &old);
  for (Argument& argument : old.args()) argument.replaceAllUsesWith(longer->getArg(argument.getArgNo()));
  old.eraseFromParent();
  return longer;
}

} // namespace candor::lower
