#include "compiler/lower/targets/cpu/masked_accesses.hpp"

#include "compiler/lower/ir/helpers.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

/// A function keeps this many of the accesses that the processor lacks in line.
constexpr size_t max_inlined = 48;

/// A function has at most this many stores split into registers.
constexpr size_t max_split = 8;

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

/// Returns the masked accesses of a function. Those in the deepest loops run most often, so they come first.
SmallVector<MaskedAccess> masked_accesses(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallVector<MaskedAccess> found;
  for (IntrinsicInst* call : all_of_type<IntrinsicInst>(function)) {
    const Intrinsic::ID id = call->getIntrinsicID();
    const bool is_store = id == Intrinsic::masked_store || id == Intrinsic::masked_scatter;
    const bool is_scattered = id == Intrinsic::masked_gather || id == Intrinsic::masked_scatter;
    const MaskedAccess access{call, is_store, is_scattered, loops.getLoopDepth(call->getParent()), found.size()};
    if (is_store || is_scattered || id == Intrinsic::masked_load) found.push_back(access);
  }
  sort(found, [](const MaskedAccess& a, const MaskedAccess& b) {
    return std::pair(b.loop_depth, a.position) < std::pair(a.loop_depth, b.position);
  });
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

/// Stores a vector one register at a time, and uses the mask only for a register of which some lanes are active.
void split_store(const MaskedAccess& store, unsigned register_bytes) {
  IntrinsicInst& call = *store.call;
  const unsigned width = store.type()->getElementCount().getFixedValue();
  const unsigned lanes = register_bytes / call.getDataLayout().getTypeStoreSize(store.type()->getElementType());
  Value* mask = call.getArgOperand(store.mask_index());
  if (width <= lanes || width % lanes != 0 || isa<Constant>(mask)) return;
  const Align align = commonAlignment(store.align(), register_bytes);
  Value* bits = IRBuilder<>(&call).CreateBitCast(mask, Type::getIntNTy(call.getContext(), width));
  for (unsigned first = 0; first < width; first += lanes) {
    IRBuilder<> builder(&call);
    const SmallVector<int, 16> taken = createSequentialMask(first, lanes, 0);
    Value* values = builder.CreateShuffleVector(call.getArgOperand(0), taken);
    Value* address = builder.CreatePtrAdd(call.getArgOperand(1), builder.getInt64(first / lanes * register_bytes));
    Value* active = builder.CreateTrunc(builder.CreateLShr(bits, first), builder.getIntNTy(lanes));
    Instruction* full = nullptr;
    Instruction* not_full = nullptr;
    SplitBlockAndInsertIfThenElse(builder.CreateIsNull(builder.CreateNot(active)), &call, &full, &not_full);
    IRBuilder<>(full).CreateAlignedStore(values, address, align);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(IRBuilder<>(not_full).CreateIsNotNull(active), not_full, false));
    builder.CreateMaskedStore(values, address, align, builder.CreateShuffleVector(mask, taken));
  }
  call.eraseFromParent();
}

} // namespace

void rewrite_masked_accesses(Module& module, const Machine& machine) {
  for (Function* function : to_vector(make_pointer_range(module))) {
    if (function->isDeclaration()) continue;
    const TargetTransformInfo target = machine.get()->getTargetTransformInfo(*function);
    const unsigned register_bytes = target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector) / 8;
    const bool has_slow_masked_stores =
        register_bytes < 64 && function->getFnAttribute("tune-cpu").getValueAsString().starts_with("znver");
    size_t missing = 0;
    size_t slow = 0;
    for (const MaskedAccess& access : masked_accesses(*function)) {
      if (!access.is_native(target))
        missing++ < max_inlined ? remove_mask(access) : call_out_of_line(access);
      else if (has_slow_masked_stores && access.is_store && !access.is_scattered && slow++ < max_split)
        split_store(access, register_bytes);
    }
  }
}

} // namespace candor::lower
