// LLVM's back end gives a phi or a select of a structure the wrong type, and SPIR-V has few of LLVM's vector types. So
// both kinds of value are split into scalars.
#include "compiler/lower/ir/llvm_passes.hpp"
#include "compiler/lower/targets/spirv/passes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace candor::lower::spirv {
namespace {

/// Returns the type of what an instruction yields or stores.
Type* moved_type(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  return store ? store->getValueOperand()->getType() : instruction.getType();
}

bool moves_aggregate(const Instruction* instruction) {
  return isa<PHINode, SelectInst, FreezeInst, LoadInst, StoreInst>(instruction) &&
         moved_type(*instruction)->isAggregateType();
}

/// Returns a copy of `whole` that moves only the member `index`.
Instruction* move_member(Instruction& whole, unsigned index) {
  IRBuilder<> builder(&whole);
  Type* aggregate = moved_type(whole);
  Instruction* part = whole.clone();
  part->dropUnknownNonDebugMetadata();
  if (!isa<StoreInst>(whole)) part->mutateType(ExtractValueInst::getIndexedType(aggregate, index));
  auto* phi = dyn_cast<PHINode>(part);
  for (Use& operand : part->operands()) {
    if (operand->getType() != aggregate) continue;
    if (!phi) {
      operand.set(builder.CreateExtractValue(operand, index));
    } else { // All edges from one block must bring the same value.
      BasicBlock* from = phi->getIncomingBlock(operand);
      phi->setIncomingValueForBlock(from, IRBuilder<>(from->getTerminator()).CreateExtractValue(operand, index));
    }
  }
  if (Value* address = getLoadStorePointerOperand(&whole)) {
    const uint64_t offset =
        whole.getDataLayout().getIndexedOffsetInType(aggregate, {builder.getInt32(0), builder.getInt32(index)});
    part->setOperand(part->getNumOperands() - 1, builder.CreatePtrAdd(address, builder.getInt64(offset)));
    setLoadStoreAlignment(part, commonAlignment(getLoadStoreAlignment(&whole), offset));
  }
  return builder.Insert(part);
}

/// Returns the bits of a scalar or a vector as one integer, with the first element lowest.
Value* join_elements(IRBuilder<>& builder, Value* value) {
  const auto* vector = dyn_cast<FixedVectorType>(value->getType());
  Type* integer = builder.getIntNTy(value->getType()->getPrimitiveSizeInBits());
  if (!vector) return builder.CreateBitCast(value, integer);
  Value* joined = Constant::getNullValue(integer);
  for (uint64_t index = 0; index < vector->getNumElements(); ++index) {
    // Freezing keeps the poison of one element out of the others.
    Value* element = builder.CreateFreeze(builder.CreateExtractElement(value, index));
    Value* bits = builder.CreateZExt(join_elements(builder, element), integer);
    joined = builder.CreateOr(builder.CreateShl(bits, index * vector->getScalarSizeInBits()), joined);
  }
  return joined;
}

Value* split_into_elements(IRBuilder<>& builder, Value* integer, Type* type) {
  const auto* vector = dyn_cast<FixedVectorType>(type);
  if (!vector) return builder.CreateBitCast(integer, type);
  const unsigned bits = vector->getScalarSizeInBits();
  Value* result = PoisonValue::get(type);
  for (uint64_t index = 0; index < vector->getNumElements(); ++index) {
    Value* element = builder.CreateTrunc(builder.CreateLShr(integer, index * bits), builder.getIntNTy(bits));
    result = builder.CreateInsertElement(result, builder.CreateBitCast(element, vector->getElementType()), index);
  }
  return result;
}

/// Loads or stores a vector as one integer if its elements are not whole bytes, since those are packed in memory.
void access_packed_vector(Instruction& access) {
  Type* vector = moved_type(access);
  if (!vector->isVectorTy() || access.getDataLayout().typeSizeEqualsStoreSize(vector->getScalarType())) return;
  IRBuilder<> builder(&access);
  Type* integer = builder.getIntNTy(vector->getPrimitiveSizeInBits());
  if (isa<StoreInst>(access)) return access.setOperand(0, builder.CreateBitCast(access.getOperand(0), integer));
  Value* bits = builder.CreateAlignedLoad(integer, access.getOperand(0), getLoadStoreAlignment(&access));
  replace(access, builder.CreateBitCast(bits, vector));
}

/// Expands a vector reduction, combining the elements in order. Returns null if the call is no reduction.
Value* reduce(IRBuilder<>& builder, IntrinsicInst& call) {
  if (!call.getCalledFunction()->getName().starts_with("llvm.vector.reduce.")) return nullptr;
  const Intrinsic::ID id = call.getIntrinsicID();
  const Intrinsic::ID extreme =
      call.getCalledFunction()->getName().contains("min") || call.getCalledFunction()->getName().contains("max")
          ? getMinMaxReductionIntrinsicOp(id)
          : Intrinsic::not_intrinsic;
  Value* vector = call.getArgOperand(call.arg_size() - 1);
  Value* result = call.arg_size() == 2 ? call.getArgOperand(0) : nullptr;
  for (uint64_t index = 0; index < cast<FixedVectorType>(vector->getType())->getNumElements(); ++index) {
    Value* element = builder.CreateExtractElement(vector, index);
    if (!result)
      result = element;
    else if (extreme != Intrinsic::not_intrinsic)
      result = builder.CreateBinaryIntrinsic(extreme, result, element);
    else
      result = builder.CreateNAryOp(getArithmeticReductionInstruction(id), {result, element});
  }
  return result;
}

} // namespace

void split_aggregates(Function& function) {
  SmallVector<Instruction*> pending(make_filter_range(all_of_type<Instruction>(function), moves_aggregate));
  while (!pending.empty()) {
    Instruction& whole = *pending.pop_back_val();
    Type* type = moved_type(whole);
    IRBuilder<> builder(whole.getParent(),
                        isa<PHINode>(whole) ? whole.getParent()->getFirstInsertionPt() : whole.getIterator());
    Value* rebuilt = PoisonValue::get(type);
    for (unsigned index = 0; ExtractValueInst::getIndexedType(type, index); ++index) {
      Instruction* part = move_member(whole, index);
      if (moves_aggregate(part)) pending.push_back(part);
      if (!isa<StoreInst>(whole)) rebuilt = builder.CreateInsertValue(rebuilt, part, index);
    }
    replace(whole, rebuilt);
  }
  for (ExtractValueInst* member : all_of_type<ExtractValueInst>(function))
    if (Value* inserted = FindInsertedValue(member->getAggregateOperand(), member->getIndices()))
      replace(*member, inserted);
  run_passes(function, "dce");
}

void split_vectors(Function& function) {
  run_passes(function, "scalarize-masked-mem-intrin");
  for (Instruction* each : all_of_type<Instruction>(function))
    if (isa<LoadInst, StoreInst>(each)) access_packed_vector(*each);
  for (Instruction* each : all_of_type<Instruction>(function)) {
    IRBuilder<> builder(each);
    auto* call = dyn_cast<IntrinsicInst>(each);
    if (isa<BitCastInst>(each) && (each->getType()->isVectorTy() || each->getOperand(0)->getType()->isVectorTy()))
      replace(*each, split_into_elements(builder, join_elements(builder, each->getOperand(0)), each->getType()));
    else if (Value* result = call ? reduce(builder, *call) : nullptr)
      replace(*each, result);
  }
  run_passes(function, "scalarizer<load-store>");
}

} // namespace candor::lower::spirv
