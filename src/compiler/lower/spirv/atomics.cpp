#include "compiler/lower/spirv/steps.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace candor::lower::spirv {
namespace {

class Translator {
public:
  Translator(Instruction& original, AtomicOrdering ordering) : builder_(&original), ordering_(ordering) {
    const SyncScope::ID scope = getAtomicSyncScopeID(&original).value_or(SyncScope::System);
    const bool own_group = scope == original.getContext().getOrInsertSyncScopeID("block");
    scope_ = builder_.getInt32(scope == SyncScope::System ? all_devices : own_group ? work_group : device);
  }

  void fence() { instruction(builder_, "MemoryBarrier", builder_.getVoidTy(), {scope_, order(ordering_)}); }

  Value* load(Value* address, Type* type) {
    Value* bits = instruction(builder_, "AtomicLoad", bits_of(type), {address, scope_, order(ordering_)});
    return builder_.CreateBitOrPointerCast(bits, type);
  }

  void store(Value* address, Value* value) {
    instruction(builder_, "AtomicStore", builder_.getVoidTy(), {address, scope_, order(ordering_), as_bits(value)});
  }

  Value* exchange(AtomicCmpXchgInst& original) {
    Value* expected = original.getCompareOperand();
    Value* old = exchange_if(original.getPointerOperand(), expected, original.getNewValOperand());
    Value* both = builder_.CreateInsertValue(PoisonValue::get(original.getType()), old, 0);
    return builder_.CreateInsertValue(both, builder_.CreateICmpEQ(old, expected), 1);
  }

  Value* modify(AtomicRMWInst& original) {
    using enum AtomicRMWInst::BinOp;
    constexpr std::pair<AtomicRMWInst::BinOp, StringLiteral> names[] = {
        {Xchg, "AtomicExchange"}, {Add, "AtomicIAdd"}, {Sub, "AtomicISub"}, {And, "AtomicAnd"},   {Or, "AtomicOr"},
        {Xor, "AtomicXor"},       {Max, "AtomicSMax"}, {Min, "AtomicSMin"}, {UMax, "AtomicUMax"}, {UMin, "AtomicUMin"}};
    const auto* known = find_if(names, [&](const auto& name) { return name.first == original.getOperation(); });
    if (known == std::end(names)) return modify_in_loop(original);
    Value* old =
        instruction(builder_, known->second, bits_of(original.getType()),
                    {original.getPointerOperand(), scope_, order(ordering_), as_bits(original.getValOperand())});
    return builder_.CreateBitOrPointerCast(old, original.getType());
  }

private:
  Value* order(AtomicOrdering ordering) { return builder_.getInt32(semantics_of(ordering)); }
  Type* bits_of(Type* type) { return builder_.getIntNTy(type->isPointerTy() ? 64 : type->getScalarSizeInBits()); }
  Value* as_bits(Value* value) { return builder_.CreateBitOrPointerCast(value, bits_of(value->getType())); }

  Value* exchange_if(Value* address, Value* expected, Value* desired) {
    Value* old = instruction(builder_, "AtomicCompareExchange", bits_of(expected->getType()),
                             {address, scope_, order(ordering_),
                              order(AtomicCmpXchgInst::getStrongestFailureOrdering(ordering_)), as_bits(desired),
                              as_bits(expected)});
    return builder_.CreateBitOrPointerCast(old, expected->getType());
  }

  /// Floating-point atomics are an extension, which few drivers have for every operation.
  Value* modify_in_loop(AtomicRMWInst& original) {
    Type* type = original.getType();
    Value* address = original.getPointerOperand();
    Value* first =
        instruction(builder_, "AtomicLoad", bits_of(type), {address, scope_, order(AtomicOrdering::Monotonic)});
    BasicBlock* before = original.getParent();
    BasicBlock* loop = SplitBlock(before, &original);
    BasicBlock* after = SplitBlock(loop, &original);
    loop->getTerminator()->eraseFromParent();
    builder_.SetInsertPoint(loop);
    PHINode* expected = builder_.CreatePHI(first->getType(), 2);
    Value* old = builder_.CreateBitCast(expected, type);
    Value* desired = buildAtomicRMWValue(original.getOperation(), builder_, old, original.getValOperand());
    Value* seen = exchange_if(address, expected, as_bits(desired));
    expected->addIncoming(first, before);
    expected->addIncoming(seen, loop);
    builder_.CreateCondBr(builder_.CreateICmpEQ(seen, expected), after, loop);
    return old;
  }

  IRBuilder<> builder_;
  AtomicOrdering ordering_;
  Value* scope_;
};

} // namespace

unsigned semantics_of(AtomicOrdering ordering) {
  constexpr unsigned local_and_global = 0x300;
  switch (ordering) {
  case AtomicOrdering::Acquire: return 0x2 | local_and_global;
  case AtomicOrdering::Release: return 0x4 | local_and_global;
  case AtomicOrdering::AcquireRelease: return 0x8 | local_and_global;
  case AtomicOrdering::SequentiallyConsistent: return 0x10 | local_and_global;
  default: return 0;
  }
}

void translate_atomics(Function& kernel) {
  for (Instruction* original : all_of_type<Instruction>(kernel)) {
    if (!original->isAtomic()) continue;
    Value* result = nullptr;
    if (auto* fence = dyn_cast<FenceInst>(original))
      Translator(*fence, fence->getOrdering()).fence();
    else if (auto* load = dyn_cast<LoadInst>(original))
      result = Translator(*load, load->getOrdering()).load(load->getPointerOperand(), load->getType());
    else if (auto* store = dyn_cast<StoreInst>(original))
      Translator(*store, store->getOrdering()).store(store->getPointerOperand(), store->getValueOperand());
    else if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(original))
      result = Translator(*exchange, exchange->getMergedOrdering()).exchange(*exchange);
    else if (auto* change = dyn_cast<AtomicRMWInst>(original))
      result = Translator(*change, change->getOrdering()).modify(*change);
    replace(*original, result);
  }
}

} // namespace candor::lower::spirv
