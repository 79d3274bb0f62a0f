#include "compiler/plugin/code_hash.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace candor {

using namespace llvm;

/// Collects the words that describe one global.
class CodeHasher::Writer {
public:
  explicit Writer(CodeHasher& hasher) : hasher_(hasher) {}

  Contents contents_of(const GlobalValue& global) {
    add(global.getValueID(), global.getValueType());
    if (global.isDeclaration() || ReachableGlobals::is_host_state(global))
      add(global.getName());
    else if (const auto* function = dyn_cast<Function>(&global))
      add_definition(*function);
    else if (const auto* variable = dyn_cast<GlobalVariable>(&global))
      add(variable->getAlign().valueOrOne().value(), variable->getInitializer());
    else
      add(global.getOperand(0));
    return {stable_hash_combine(words_), std::move(uses_)};
  }

private:
  template <class... Parts>
    requires(sizeof...(Parts) > 1)
  void add(const Parts&... parts) {
    (add(parts), ...);
  }

  template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void add(Number number) {
    words_.push_back(static_cast<uint64_t>(number));
  }

  void add(StringRef text) { add(xxh3_64bits(text)); }

  void add(const APInt& number) {
    for (const uint64_t word : ArrayRef(number.getRawData(), number.getNumWords())) add(word);
  }

  /// Adds the hash of an object that many instructions share, and computes it only once. A cycle counts as zero.
  void add_shared(const void* object, function_ref<void(Writer&)> describe) {
    if (const auto [known, fresh] = hasher_.shared_.try_emplace(object, 0); !fresh) return add(known->second);
    Writer inner(hasher_);
    describe(inner);
    add(hasher_.shared_[object] = stable_hash_combine(inner.words_));
  }

  void add(const Type* type) {
    add_shared(type, [&](Writer& inner) {
      inner.add(type->getTypeID(), type->getPrimitiveSizeInBits().getKnownMinValue());
      if (type->isArrayTy()) inner.add(type->getArrayNumElements());
      if (type->isPointerTy()) inner.add(type->getPointerAddressSpace());
      if (const auto* structure = dyn_cast<StructType>(type)) inner.add(structure->isPacked());
      for (const Type* part : type->subtypes()) inner.add(part);
    });
  }

  void add(AttributeList list) {
    add_shared(list.getRawPointer(), [&](Writer& inner) {
      for (const unsigned index : list.indexes())
        for (const Attribute attribute : list.getAttributes(index)) {
          // Lowering ignores the processor that the host code is for.
          if (attribute.isStringAttribute() &&
              is_contained({"target-cpu", "target-features", "tune-cpu"}, attribute.getKindAsString()))
            continue;
          if (attribute.isTypeAttribute())
            inner.add(index, attribute.getKindAsEnum(), attribute.getValueAsType());
          else
            inner.add(index, StringRef(attribute.getAsString()));
        }
    });
  }

  void add(const Metadata* metadata) {
    if (!metadata || isa<DINode, DILocation, DIAssignID>(metadata)) return;
    add_shared(metadata, [&](Writer& inner) {
      if (const auto* text = dyn_cast<MDString>(metadata)) inner.add(text->getString());
      if (const auto* constant = dyn_cast<ConstantAsMetadata>(metadata)) inner.add(constant->getValue());
      if (const auto* node = dyn_cast<MDNode>(metadata))
        for (const Metadata* operand : node->operands()) inner.add(operand);
    });
  }

  void add(const Value* value) {
    if (const auto local = locals_.find(value); local != locals_.end()) return add(Value::ArgumentVal, local->second);
    add(value->getValueID(), value->getType(), value->getRawSubclassOptionalData());
    if (const auto* global = dyn_cast<GlobalValue>(value)) {
      uses_.insert(global);
      add(find(uses_, global) - uses_.begin());
    } else if (const auto* integer = dyn_cast<ConstantInt>(value)) {
      add(integer->getValue());
    } else if (const auto* real = dyn_cast<ConstantFP>(value)) {
      add(real->getValueAPF().bitcastToAPInt());
    } else if (const auto* data = dyn_cast<ConstantDataSequential>(value)) {
      add(data->getRawDataValues());
    } else if (const auto* label = dyn_cast<BlockAddress>(value)) {
      add(label->getFunction(), label->getBasicBlock());
    } else if (const auto* assembly = dyn_cast<InlineAsm>(value)) {
      add(assembly->getAsmString(), assembly->getConstraintString());
    } else if (const auto* wrapper = dyn_cast<MetadataAsValue>(value)) {
      add(wrapper->getMetadata());
    } else if (const auto* constant = dyn_cast<Constant>(value)) {
      add_operation(*constant);
    }
  }

  /// Adds an instruction, a constant expression or a constant aggregate.
  void add_operation(const User& user) {
    add(Operator::getOpcode(&user), user.getType(), user.getRawSubclassOptionalData(), user.getNumOperands());
    if (const auto* address = dyn_cast<GEPOperator>(&user)) add(address->getSourceElementType());
    for (const Value* operand : user.operand_values()) add(operand);
  }

  /// Adds what an instruction holds besides its type, its flags and its operands.
  void add_special_state(const Instruction& instruction) {
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
      add(variable->getAllocatedType(), variable->getAlign().value());
    else if (const auto* load = dyn_cast<LoadInst>(&instruction))
      add(load->getAlign().value(), load->getOrdering());
    else if (const auto* store = dyn_cast<StoreInst>(&instruction))
      add(store->getAlign().value(), store->getOrdering());
    else if (const auto* comparison = dyn_cast<CmpInst>(&instruction))
      add(comparison->getPredicate());
    else if (const auto* call = dyn_cast<CallBase>(&instruction))
      add(call->getFunctionType(), call->getCallingConv(), call->getAttributes());
    else if (const auto* update = dyn_cast<AtomicRMWInst>(&instruction))
      add(update->getOperation(), update->getOrdering());
    else if (const auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction))
      add(exchange->isWeak(), exchange->getSuccessOrdering(), exchange->getFailureOrdering());
    else if (const auto* fence = dyn_cast<FenceInst>(&instruction))
      add(fence->getOrdering());
    else if (const auto* extraction = dyn_cast<ExtractValueInst>(&instruction))
      add_each(extraction->indices());
    else if (const auto* insertion = dyn_cast<InsertValueInst>(&instruction))
      add_each(insertion->indices());
    else if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction))
      add_each(shuffle->getShuffleMask());
    else if (const auto* merge = dyn_cast<PHINode>(&instruction))
      add_each(merge->blocks());
    else if (const auto* choice = dyn_cast<SwitchInst>(&instruction))
      add_each(map_range(choice->cases(), [](const auto& each) { return each.getCaseValue(); }));
    add(instruction.isVolatile(), getAtomicSyncScopeID(&instruction).value_or(SyncScope::System));
  }

  void add_each(const auto& range) {
    for (const auto& each : range) add(each);
  }

  void add_definition(const Function& function) {
    for (const Argument& argument : function.args()) locals_.try_emplace(&argument, locals_.size());
    for (const BasicBlock& block : function) {
      locals_.try_emplace(&block, locals_.size());
      for (const Instruction& instruction : block) locals_.try_emplace(&instruction, locals_.size());
    }
    add(function.getAttributes());
    for (const Instruction& instruction : instructions(function)) {
      add_operation(instruction);
      add_special_state(instruction);
      SmallVector<std::pair<unsigned, MDNode*>> attached;
      instruction.getAllMetadataOtherThanDebugLoc(attached);
      for (const auto& [kind, node] : attached)
        if (!isa<DINode, DIAssignID>(node)) add(kind, node);
    }
  }

  CodeHasher& hasher_;
  SmallVector<stable_hash, 0> words_;
  SmallSetVector<const GlobalValue*, 4> uses_;
  DenseMap<const Value*, size_t> locals_;
};

uint64_t CodeHasher::hash(const ReachableGlobals& reachable) {
  DenseMap<const GlobalValue*, size_t> positions;
  for (const GlobalValue* global : reachable.globals) positions.try_emplace(global, positions.size());
  SmallVector<stable_hash> words;
  for (const GlobalValue* global : reachable.globals) {
    const auto [known, fresh] = globals_.try_emplace(global);
    if (fresh) known->second = Writer(*this).contents_of(*global);
    words.push_back(known->second.hash);
    for (const GlobalValue* used : known->second.uses) words.push_back(positions.lookup(used));
  }
  return stable_hash_combine(words);
}

} // namespace candor
