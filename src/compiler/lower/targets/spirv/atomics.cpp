#include "compiler/lower/targets/spirv/passes.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace candor::lower::spirv {
namespace {

/// Returns SPIR-V's name for an operation, or an empty string if it has none. Floating-point atomics count as missing,
/// since they are an extension that few drivers have in full.
StringRef name_of(AtomicRMWInst::BinOp operation) {
  using enum AtomicRMWInst::BinOp;
  constexpr std::pair<AtomicRMWInst::BinOp, StringLiteral> names[] = {
      {Xchg, "AtomicExchange"}, {Add, "AtomicIAdd"}, {Sub, "AtomicISub"}, {And, "AtomicAnd"},   {Or, "AtomicOr"},
      {Xor, "AtomicXor"},       {Max, "AtomicSMax"}, {Min, "AtomicSMin"}, {UMax, "AtomicUMax"}, {UMin, "AtomicUMin"}};
  const auto* known = find_if(names, [&](const auto& name) { return name.first == operation; });
  return known == std::end(names) ? "" : known->second;
}

/// An atomic access to a value through the word of 32 or 64 bits that holds it.
class WordAccess {
public:
  WordAccess(Instruction& original, Value* address, Type* type)
      : builder(&original), original_(original), type_(type), bits_(builder.getIntNTy(type->getScalarSizeInBits())),
        word_(bits_->getBitWidth() < 32 ? builder.getInt32Ty() : bits_), address_(address),
        shift_(ConstantInt::get(word_, 0)) {
    if (word_ == bits_) return;
    Value* byte = builder.CreateAnd(builder.CreatePtrToInt(address, builder.getInt64Ty()), 3);
    address_ = builder.CreatePtrAdd(address, builder.CreateNeg(byte));
    shift_ = builder.CreateShl(builder.CreateTrunc(byte, word_), 3);
  }

  Value* load(AtomicOrdering ordering) { return value_in(load_word(ordering)); }

  /// Replaces the value by `change(value)` in a compare-and-swap loop. Returns the old value.
  Value* update(AtomicOrdering ordering, function_ref<Value*(Value*)> change) {
    Value* first = load_word(AtomicOrdering::Monotonic);
    BasicBlock* before = original_.getParent();
    BasicBlock* loop = SplitBlock(before, &original_);
    BasicBlock* after = SplitBlock(loop, &original_);
    loop->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(loop);
    PHINode* expected = builder.CreatePHI(word_, 2);
    Value* old = value_in(expected);
    Value* others = builder.CreateAnd(expected, builder.CreateNot(in_place(Constant::getAllOnesValue(bits_))));
    Value* desired = builder.CreateOr(in_place(change(old)), others);
    Value* outcome = builder.CreateAtomicCmpXchg(address_, expected, desired, {}, ordering,
                                                 AtomicCmpXchgInst::getStrongestFailureOrdering(ordering), scope());
    expected->addIncoming(first, before);
    expected->addIncoming(builder.CreateExtractValue(outcome, 0), loop);
    builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, loop);
    builder.SetInsertPoint(&original_);
    return old;
  }

  IRBuilder<> builder;

private:
  SyncScope::ID scope() const { return getAtomicSyncScopeID(&original_).value_or(SyncScope::System); }

  Value* load_word(AtomicOrdering ordering) {
    LoadInst* word = builder.CreateLoad(word_, address_);
    word->setAtomic(ordering, scope());
    return word;
  }

  Value* value_in(Value* word) {
    return builder.CreateBitCast(builder.CreateTrunc(builder.CreateLShr(word, shift_), bits_), type_);
  }

  Value* in_place(Value* value) {
    return builder.CreateShl(builder.CreateZExt(builder.CreateBitCast(value, bits_), word_), shift_);
  }

  Instruction& original_;
  Type* type_;
  IntegerType* bits_;
  IntegerType* word_;
  Value* address_;
  Value* shift_;
};

bool is_narrow(const Value* value) {
  return !value->getType()->isPointerTy() && value->getType()->getScalarSizeInBits() < 32;
}

void widen_exchange(AtomicCmpXchgInst& exchange) {
  Value* expected = exchange.getCompareOperand();
  WordAccess access(exchange, exchange.getPointerOperand(), expected->getType());
  IRBuilder<>& builder = access.builder;
  Value* old = access.update(exchange.getMergedOrdering(), [&](Value* value) {
    return builder.CreateSelect(builder.CreateICmpEQ(value, expected), exchange.getNewValOperand(), value);
  });
  for (User* user : make_early_inc_range(exchange.users())) {
    auto& member = cast<ExtractValueInst>(*user);
    replace(member, member.getIndices()[0] == 0 ? old : builder.CreateICmpEQ(old, expected));
  }
  exchange.eraseFromParent();
}

/// Turns an atomic on private memory into a plain access, and returns whether it did. No other work-item sees that
/// memory, and SPIR-V leaves atomics on it undefined.
bool make_plain_if_private(Instruction& atomic) {
  const auto is_private = [](const Value* address) {
    return address->getType()->getPointerAddressSpace() == private_space;
  };
  if (auto* change = dyn_cast<AtomicRMWInst>(&atomic))
    return is_private(change->getPointerOperand()) && lowerAtomicRMWInst(change);
  if (auto* exchange = dyn_cast<AtomicCmpXchgInst>(&atomic))
    return is_private(exchange->getPointerOperand()) && lowerAtomicCmpXchgInst(exchange);
  if (isa<FenceInst>(atomic) || !is_private(getLoadStorePointerOperand(&atomic))) return false;
  if (auto* load = dyn_cast<LoadInst>(&atomic)) load->setAtomic(AtomicOrdering::NotAtomic);
  if (auto* store = dyn_cast<StoreInst>(&atomic)) store->setAtomic(AtomicOrdering::NotAtomic);
  return true;
}

/// Emits SPIR-V's instruction for one of LLVM's atomics.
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
    Value* old =
        instruction(builder_, name_of(original.getOperation()), bits_of(original.getType()),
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

void expand_missing_atomics(Function& function) {
  for (LoadInst* load : all_of_type<LoadInst>(function))
    if (load->isAtomic() && is_narrow(load))
      replace(*load, WordAccess(*load, load->getPointerOperand(), load->getType()).load(load->getOrdering()));
  for (StoreInst* store : all_of_type<StoreInst>(function)) {
    Value* value = store->getValueOperand();
    if (!store->isAtomic() || !is_narrow(value)) continue;
    WordAccess(*store, store->getPointerOperand(), value->getType()).update(store->getOrdering(), [&](Value*) {
      return value;
    });
    store->eraseFromParent();
  }
  for (AtomicCmpXchgInst* exchange : all_of_type<AtomicCmpXchgInst>(function))
    if (is_narrow(exchange->getCompareOperand())) widen_exchange(*exchange);
  for (AtomicRMWInst* change : all_of_type<AtomicRMWInst>(function)) {
    if (!is_narrow(change) && !name_of(change->getOperation()).empty()) continue;
    WordAccess access(*change, change->getPointerOperand(), change->getType());
    replace(*change, access.update(change->getOrdering(), [&](Value* old) {
      return buildAtomicRMWValue(change->getOperation(), access.builder, old, change->getValOperand());
    }));
  }
}

void translate_atomics(Function& function) {
  for (Instruction* original : all_of_type<Instruction>(function)) {
    if (!original->isAtomic() || make_plain_if_private(*original)) continue;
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
