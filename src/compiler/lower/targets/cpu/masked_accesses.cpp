#include "compiler/lower/targets/cpu/masked_accesses.hpp"

#include "compiler/lower/ir/helpers.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Target/TargetMachine.h>

namespace candor::lower {
namespace {

/// A function keeps this many such accesses in line.
constexpr size_t max_inlined = 48;

struct MaskedAccess {
  IntrinsicInst* call;
  bool is_store;
  bool is_scattered;
  unsigned loop_depth;
  size_t position;

  unsigned address_index() const { return is_store ? 1 : 0; }
  unsigned mask_index() const { return address_index() + 1; }
  VectorType* type() const { return cast<VectorType>(is_store ? call->getArgOperand(0)->getType() : call->getType()); }
  Align align() const { return call->getParamAlign(address_index()).valueOrOne(); }

  bool is_native(const TargetTransformInfo& target) const {
    if (!is_scattered)
      return is_store ? target.isLegalMaskedStore(type(), align(), 0) : target.isLegalMaskedLoad(type(), align(), 0);
    return is_store
               ? target.isLegalMaskedScatter(type(), align()) && !target.forceScalarizeMaskedScatter(type(), align())
               : target.isLegalMaskedGather(type(), align()) && !target.forceScalarizeMaskedGather(type(), align());
  }
};

SmallVector<MaskedAccess> missing_accesses(Function& function, const Machine& machine) {
  const TargetTransformInfo target = machine.get()->getTargetTransformInfo(function);
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallVector<MaskedAccess> found;
  for (IntrinsicInst* call : all_of_type<IntrinsicInst>(function)) {
    const Intrinsic::ID id = call->getIntrinsicID();
    const bool is_store = id == Intrinsic::masked_store || id == Intrinsic::masked_scatter;
    const bool is_scattered = id == Intrinsic::masked_gather || id == Intrinsic::masked_scatter;
    const MaskedAccess access{call, is_store, is_scattered, loops.getLoopDepth(call->getParent()), found.size()};
    if ((is_store || is_scattered || id == Intrinsic::masked_load) && !access.is_native(target))
      found.push_back(access);
  }
  return found;
}

void remove_mask(const MaskedAccess& access) {
  IntrinsicInst& call = *access.call;
  Value* mask = call.getArgOperand(access.mask_index());
  // The other kinds have a full mask nearly always, and only the edge of a range comes here.
  if (isa<Constant>(mask) || !access.is_scattered) return;
  BasicBlock& entry = call.getFunction()->getEntryBlock();
  AllocaInst* spare = IRBuilder<>(&entry, entry.begin()).CreateAlloca(access.type()->getElementType());
  spare->setAlignment(std::max(spare->getAlign(), access.align()));
  IRBuilder<> builder(&call);
  Value* addresses = builder.CreateSelect(mask, call.getArgOperand(access.address_index()),
                                          builder.CreateVectorSplat(access.type()->getElementCount(), spare));
  if (access.is_store) {
    builder.CreateMaskedScatter(call.getArgOperand(0), addresses, access.align());
    call.eraseFromParent();
    return;
  }
  Value* loaded = builder.CreateMaskedGather(access.type(), addresses, access.align());
  replace(call, builder.CreateSelect(mask, loaded, call.getArgOperand(2)));
}

/// Moves an access into a function that all accesses of its kind and type share.
void call_out_of_line(MaskedAccess access) {
  IntrinsicInst& call = *access.call;
  const std::string name = "shared_" + callee_of(call).str();
  Function* shared = call.getModule()->getFunction(name);
  if (!shared) {
    shared = Function::Create(call.getFunctionType(), GlobalValue::InternalLinkage, name, call.getModule());
    shared->setAttributes(
        AttributeList::get(call.getContext(), call.getFunction()->getAttributes().getFnAttrs(), {}, {}));
    shared->removeFnAttr(Attribute::Memory);
    IRBuilder<> builder(BasicBlock::Create(call.getContext(), "", shared));
    CallInst* inner = builder.CreateCall(call.getCalledFunction(),
                                         map_to_vector(shared->args(), [](Argument& each) -> Value* { return &each; }));
    builder.Insert(ReturnInst::Create(call.getContext(), access.is_store ? nullptr : inner));
    access.call = cast<IntrinsicInst>(inner);
    remove_mask(access);
  }
  replace(call, IRBuilder<>(&call).CreateCall(shared, SmallVector<Value*>(call.args())));
}

} // namespace

void rewrite_masked_accesses(Module& module, const Machine& machine) {
  for (Function* function : to_vector(make_pointer_range(module))) {
    if (function->isDeclaration()) continue;
    SmallVector<MaskedAccess> accesses = missing_accesses(*function, machine);
    // Those in the deepest loops run most often, so they stay in line.
    sort(accesses, [](const MaskedAccess& a, const MaskedAccess& b) {
      return std::pair(b.loop_depth, a.position) < std::pair(a.loop_depth, b.position);
    });
    for (const auto& [index, access] : enumerate(accesses)) {
      if (index < max_inlined)
        remove_mask(access);
      else
        call_out_of_line(access);
    }
  }
}

} // namespace candor::lower
