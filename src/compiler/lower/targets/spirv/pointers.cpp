#include "compiler/lower/passes/outlining.hpp"
#include "compiler/lower/targets/gpu/layout.hpp"
#include "compiler/lower/targets/spirv/passes.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace candor::lower::spirv {
namespace {

bool is_native_float(const Type* type) { return type->isHalfTy() || type->isFloatTy() || type->isDoubleTy(); }

IRBuilder<> at_start(Function& function) {
  return IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
}

AllocaInst* add_variable(Function& function, Type* type) {
  return IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin()).CreateAlloca(type);
}

/// Replaces the address of each function by a number. No indirect call remains, so the addresses only have to be
/// distinct.
void number_functions(Function& kernel) {
  uint64_t number = 0;
  for (Function& function : *kernel.getParent()) {
    if (&function == &kernel || function.isDeclaration() || is_out_of_line(function)) continue;
    number += 2; // An odd pointer to a member function would stand for a virtual one.
    function.replaceAllUsesWith(ConstantExpr::getIntToPtr(at_start(kernel).getInt64(number), function.getType()));
  }
  for (Function& function : make_early_inc_range(*kernel.getParent()))
    if (&function != &kernel && function.use_empty() && !is_out_of_line(function)) function.eraseFromParent();
}

/// Stores a constant scalar by scalar. `pin_layout` has made all of its padding explicit.
void store_constant(IRBuilder<>& builder, Constant* value, Value* address, Align alignment) {
  if (!value->getType()->isAggregateType()) {
    builder.CreateAlignedStore(value, address, alignment);
    return;
  }
  uint64_t at = 0;
  for (unsigned index = 0; Constant* part = value->getAggregateElement(index); ++index) {
    store_constant(builder, part, builder.CreatePtrAdd(address, builder.getInt64(at)), commonAlignment(alignment, at));
    at += builder.GetInsertBlock()->getDataLayout().getTypeAllocSize(part->getType());
  }
}

Constant* as_words(Constant* value, const DataLayout& layout) {
  Type* word = Type::getInt64Ty(value->getContext());
  SmallVector<uint64_t> words(divideCeil(layout.getTypeAllocSize(value->getType()), 8));
  for (const auto [index, each] : enumerate(words))
    if (const auto* known =
            dyn_cast_or_null<ConstantInt>(ConstantFoldLoadFromConst(value, word, APInt(64, 8 * index), layout)))
      each = known->getZExtValue();
  return ConstantDataArray::get(value->getContext(), words);
}

/// Moves constants to global memory. Each work-item builds a private copy of a constant that holds addresses.
void place_constants(Function& kernel) {
  Module& module = *kernel.getParent();
  const DataLayout& layout = module.getDataLayout();
  SmallVector<std::pair<GlobalVariable*, AllocaInst*>> tables;
  for (GlobalVariable& variable : module.globals()) {
    if (!variable.getInitializer()->needsRelocation()) continue;
    AllocaInst* copy = add_variable(kernel, as_words(variable.getInitializer(), layout)->getType());
    copy->setAlignment(std::max(variable.getAlign().valueOrOne(), Align(8)));
    IRBuilder<> builder = at_start(kernel);
    store_constant(builder, variable.getInitializer(), copy, copy->getAlign());
    variable.setInitializer(nullptr);
    tables.emplace_back(&variable, copy);
  }
  for (const auto& [variable, copy] : tables) {
    variable->removeDeadConstantUsers();
    convertUsersOfConstantsToInstructions({variable});
    variable->replaceAllUsesWith(copy);
    variable->eraseFromParent();
  }
  for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals())))
    move_to_space(*variable, as_words(variable->getInitializer(), layout), global_space);
}

/// Loads, stores and compares pointers as 64-bit integers. A pointer that the host wrote into the arguments can only
/// point to global memory.
void keep_pointers_out_of_memory(Function& function) {
  for (LoadInst* load : all_of_type<LoadInst>(function)) {
    if (!load->getType()->isPointerTy() || load->isAtomic()) continue;
    IRBuilder<> builder(load);
    Value* bits = builder.CreateAlignedLoad(builder.getInt64Ty(), load->getPointerOperand(), load->getAlign());
    replace(*load, builder.CreateIntToPtr(bits, load->getType()));
  }
  for (IntToPtrInst* pointer : all_of_type<IntToPtrInst>(function)) {
    const auto* load = dyn_cast<LoadInst>(pointer->getOperand(0));
    if (!load || getUnderlyingObject(load->getPointerOperand()) != function.getArg(0)) continue;
    IRBuilder<> builder(pointer);
    Value* global = builder.CreateIntToPtr(pointer->getOperand(0), builder.getPtrTy(global_space));
    replace(*pointer, builder.CreateAddrSpaceCast(global, pointer->getType()));
  }
  for (ICmpInst* comparison : all_of_type<ICmpInst>(function))
    for (Use& side : comparison->operands())
      if (IRBuilder<> builder(comparison); side->getType()->isPointerTy())
        side.set(builder.CreatePtrToInt(side, builder.getInt64Ty()));
  for (StoreInst* store : all_of_type<StoreInst>(function))
    if (IRBuilder<> builder(store); store->getValueOperand()->getType()->isPointerTy())
      store->setOperand(0, builder.CreatePtrToInt(store->getValueOperand(), builder.getInt64Ty()));
  for (AllocaInst* variable : all_of_type<AllocaInst>(function)) {
    Type* type = variable->getAllocatedType();
    const uint64_t bytes = function.getDataLayout().getTypeAllocSize(type);
    const uint64_t word = commonAlignment(std::min(variable->getAlign(), Align(4)), bytes).value();
    if (!is_native_float(type))
      variable->setAllocatedType(
          ArrayType::get(Type::getIntNTy(function.getContext(), word * 8), std::max<uint64_t>(bytes / word, 1)));
  }
}

/// Rewrites each address computation to index a type that SPIR-V has, or else bytes.
void index_native_types(Function& function) {
  for (GetElementPtrInst* address : all_of_type<GetElementPtrInst>(function)) {
    IRBuilder<> builder(address);
    Type* element = address->getSourceElementType();
    if (element->isPointerTy()) {
      address->setSourceElementType(builder.getInt64Ty());
      address->setResultElementType(builder.getInt64Ty());
    } else if (!is_native_float(element) && !(element->isIntegerTy() && is_native_width(element))) {
      Value* offset = emitGEPOffset(&builder, function.getDataLayout(), address);
      replace(*address, builder.CreatePtrAdd(address->getPointerOperand(), offset, "", address->getNoWrapFlags()));
    }
  }
}

class FlatToGeneric : public ValueMapTypeRemapper {
public:
  Type* remapType(Type* type) override {
    LLVMContext& context = type->getContext();
    if (type == PointerType::getUnqual(context)) return PointerType::get(context, generic_space);
    auto* record = dyn_cast<StructType>(type);
    if (!record) return type;
    const auto members = map_to_vector(record->elements(), [&](Type* member) { return remapType(member); });
    return StructType::get(context, members, record->isPacked());
  }
};

void make_flat_generic(Function& function) {
  SmallVector<Value*> own;
  if (is_kernel(function)) own.push_back(function.getArg(0));
  append_range(own, all_of_type<AllocaInst>(function));
  ValueToValueMapTy same;
  FlatToGeneric types;
  for (Instruction* instruction : all_of_type<Instruction>(function))
    if (!isa<AllocaInst>(instruction))
      RemapInstruction(instruction, same, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &types);
  IRBuilder<> builder = at_start(function);
  for (Value* variable : own) {
    const SmallVector<Use*> uses(make_pointer_range(variable->uses()));
    Value* generic = builder.CreateAddrSpaceCast(variable, builder.getPtrTy(generic_space));
    for (Use* use : uses) use->set(generic);
  }
}

/// Gives `frexp` and `remquo` a private variable for their second result, since they are declared with a pointer to
/// private memory.
void give_math_private_results(Function& function) {
  for (CallInst* call : all_of_type<CallInst>(function)) {
    auto* callee = cast<Function>(call->getCalledOperand());
    if (callee->getFunctionType() == call->getFunctionType()) continue;
    Use& result = call->getArgOperandUse(call->arg_size() - 1);
    IRBuilder<> builder(call->getNextNode());
    AllocaInst* own = add_variable(function, builder.getInt32Ty());
    builder.CreateStore(builder.CreateLoad(builder.getInt32Ty(), own), result);
    result.set(own);
    call->mutateFunctionType(callee->getFunctionType());
  }
}

} // namespace

void unfold_constant_expressions(Function& function) {
  SmallVector<Constant*> all;
  for (const Instruction* instruction : all_of_type<Instruction>(function))
    for (Value* operand : instruction->operands())
      if (isa<ConstantExpr>(operand)) all.push_back(cast<Constant>(operand));
  if (all.empty()) return;
  convertUsersOfConstantsToInstructions(all, &function, /*RemoveDeadConstants=*/false, /*IncludeSelf=*/true);
  unfold_constant_expressions(function); // The new instructions may have constant expressions as operands.
}

void assign_address_spaces(Function& kernel, ArrayRef<Function*> functions) {
  number_functions(kernel);
  place_constants(kernel);
  for (Function* function : functions) {
    unfold_constant_expressions(*function);
    keep_pointers_out_of_memory(*function);
    index_native_types(*function);
    for (AllocaInst* variable : all_of_type<AllocaInst>(*function))
      variable->moveBefore(function->getEntryBlock().begin());
    make_flat_generic(*function);
    give_math_private_results(*function);
  }
}

} // namespace candor::lower::spirv
