#include "compiler/lower/targets/gpu/layout.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

Type* bytes(LLVMContext& context, uint64_t count) { return ArrayType::get(Type::getInt8Ty(context), count); }

/// Returns a constant with the same bytes, in which all padding is explicit.
Constant* packed(Constant* value, const DataLayout& layout) {
  Type* type = value->getType();
  LLVMContext& context = value->getContext();
  if (!type->isAggregateType() || isa<ConstantDataArray>(value)) return value;
  if (value->isNullValue()) return Constant::getNullValue(bytes(context, layout.getTypeAllocSize(type)));

  SmallVector<Constant*> parts;
  uint64_t end = 0;
  const auto pad_to = [&](uint64_t offset) {
    if (offset > end) parts.push_back(Constant::getNullValue(bytes(context, offset - end)));
    end = offset;
  };
  auto* record = dyn_cast<StructType>(type);
  for (unsigned i = 0; Constant* element = value->getAggregateElement(i); ++i) {
    if (record) pad_to(layout.getStructLayout(record)->getElementOffset(i));
    parts.push_back(packed(element, layout));
    end += layout.getTypeAllocSize(element->getType());
  }
  pad_to(layout.getTypeAllocSize(type));
  return ConstantStruct::getAnon(context, parts, /*Packed=*/true);
}

} // namespace

void pin_layout(Module& module) {
  const DataLayout& layout = module.getDataLayout();
  for (GetElementPtrInst* address : all_of_type<GetElementPtrInst>(module)) {
    // A scalar has the same size on every target, and back ends make better use of an index than of a product.
    if (address->getNumIndices() == 1 && !address->getSourceElementType()->isAggregateType()) continue;
    IRBuilder<> builder(address);
    Value* offset = emitGEPOffset(&builder, layout, address);
    replace(*address, builder.CreatePtrAdd(address->getPointerOperand(), offset, "", address->getNoWrapFlags()));
  }
  for (AllocaInst* variable : all_of_type<AllocaInst>(module))
    if (variable->getAllocatedType()->isAggregateType())
      variable->setAllocatedType(bytes(module.getContext(), layout.getTypeAllocSize(variable->getAllocatedType())));
  for (GlobalVariable& variable : module.globals()) {
    if (!variable.hasInitializer()) continue;
    variable.setAlignment(layout.getPreferredAlign(&variable));
    variable.replaceInitializer(packed(variable.getInitializer(), layout));
  }
}

void move_to_space(GlobalVariable& variable, Constant* initializer, unsigned space) {
  auto* moved = new GlobalVariable(*variable.getParent(), initializer->getType(), variable.isConstant(),
                                   GlobalValue::InternalLinkage, initializer, "constant", nullptr,
                                   GlobalValue::NotThreadLocal, space);
  moved->setAlignment(std::max(variable.getAlign().valueOrOne(), Align(8)));
  variable.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
  variable.eraseFromParent();
}

void drop_hints(Module& module) {
  for (IntrinsicInst* call : all_of_type<IntrinsicInst>(module))
    if (call->getIntrinsicID() == Intrinsic::invariant_start)
      replace(*call, PoisonValue::get(call->getType()));
    else if (call->use_empty() && (call->isAssumeLikeIntrinsic() || call->getIntrinsicID() == Intrinsic::prefetch))
      call->eraseFromParent();
}

} // namespace candor::lower
