#include "compiler/lower/targets/cpu/widen.hpp"

#include "compiler/lower/checks/guards.hpp"
#include "compiler/lower/targets/cpu/lanes_below.hpp"
#include "compiler/lower/targets/cpu/rows.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

namespace candor::lower {
namespace {

bool fits_vector(const Value* value) { return VectorType::isValidElementType(value->getType()); }

} // namespace

Type* Widener::wide_type(Type* type) const {
  if (VectorType::isValidElementType(type)) return FixedVectorType::get(type, width_);
  return ArrayType::get(type, width_);
}

Constant* Widener::lane_offsets(Type* type, int64_t stride) const {
  SmallVector<Constant*> offsets;
  for (int64_t lane = 0; lane < width_; ++lane) offsets.push_back(ConstantInt::getSigned(type, lane * stride));
  return ConstantVector::get(offsets);
}

WideValue Widener::parameter(Value* value, Shape shape) {
  if (shape.is_uniform()) return {shape, value};
  if (!shape.is_strided()) return {shape, nullptr, value};
  Value* all =
      builder_.CreateNSWAdd(builder_.CreateVectorSplat(width_, value), lane_offsets(value->getType(), shape.stride));
  return {shape, value, all, builder_.getTrue()};
}

Value* Widener::lane_of(const WideValue& lanes, unsigned lane) {
  if (lanes.shape.is_uniform()) return lanes.scalar;
  if (lanes.vector->getType()->isArrayTy()) return builder_.CreateExtractValue(lanes.vector, lane);
  return builder_.CreateExtractElement(lanes.vector, lane);
}

Value* Widener::with_lane(Value* wide, unsigned lane, Value* value) {
  if (wide->getType()->isArrayTy()) return builder_.CreateInsertValue(wide, value, lane);
  return builder_.CreateInsertElement(wide, value, lane);
}

Value* Widener::vector(const WideValue& lanes) {
  if (lanes.vector) return lanes.vector;
  if (fits_vector(lanes.scalar)) return builder_.CreateVectorSplat(width_, lanes.scalar);
  Value* all = PoisonValue::get(wide_type(lanes.scalar->getType()));
  for (unsigned lane = 0; lane < width_; ++lane) all = with_lane(all, lane, lanes.scalar);
  return all;
}

Value* Widener::blend(Value* mask, Value* fresh, Value* old) {
  if (fresh->getType()->isVectorTy()) return builder_.CreateSelect(mask, fresh, old);
  for (unsigned lane = 0; lane < width_; ++lane) {
    Value* active = builder_.CreateExtractElement(mask, lane);
    Value* taken = builder_.CreateExtractValue(fresh, lane);
    old = with_lane(old, lane, builder_.CreateSelect(active, taken, builder_.CreateExtractValue(old, lane)));
  }
  return old;
}

Value* Widener::choose(Value* condition, function_ref<Value*()> then, function_ref<Value*()> otherwise) {
  if (auto* constant = dyn_cast<Constant>(condition))
    if (const auto* known =
            dyn_cast<ConstantInt>(ConstantFoldConstant(constant, builder_.GetInsertBlock()->getDataLayout())))
      return known->isOne() ? then() : otherwise();

  const auto new_block = [&] {
    return BasicBlock::Create(builder_.getContext(), "", builder_.GetInsertBlock()->getParent());
  };
  std::array<BasicBlock*, 2> sides{new_block(), new_block()};
  std::array<Value*, 2> values{};
  BasicBlock* join = new_block();
  builder_.CreateCondBr(condition, sides[0], sides[1]);
  for (const unsigned side : {0, 1}) {
    builder_.SetInsertPoint(sides[side]);
    values[side] = side == 0 ? then() : otherwise();
    sides[side] = builder_.GetInsertBlock();
    builder_.CreateBr(join);
  }
  builder_.SetInsertPoint(join);
  if (!values[0]) return nullptr;
  PHINode* value = builder_.CreatePHI(values[0]->getType(), 2);
  for (const unsigned side : {0, 1}) value->addIncoming(values[side], sides[side]);
  return value;
}

Instruction* Widener::copy(const Instruction& instruction, ArrayRef<Value*> operands, Type* type) {
  Instruction* copy = instruction.clone();
  // What alias analysis knew of one work-item does not hold between work-items.
  copy->dropUnknownNonDebugMetadata({LLVMContext::MD_invariant_load});
  if (type != copy->getType()) copy->mutateType(type);
  for (const auto& [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
  return builder_.Insert(copy);
}

/// Emits a scalar copy of an instruction for each active lane.
Value* Widener::replicate(const Instruction& instruction, ArrayRef<WideValue> operands, Value* mask) {
  Type* type = instruction.getType();
  Value* all = type->isVoidTy() ? nullptr : PoisonValue::get(wide_type(type));
  const bool harmless = !isa<CallInst>(instruction) && isSafeToSpeculativelyExecute(&instruction);
  for (unsigned lane = 0; lane < width_; ++lane) {
    const auto run = [&]() -> Value* {
      Value* value =
          copy(instruction, map_to_vector(operands, [&](const WideValue& o) { return lane_of(o, lane); }), type);
      return all ? with_lane(all, lane, value) : nullptr;
    };
    all = harmless ? run() : choose(builder_.CreateExtractElement(mask, lane), run, [&] { return all; });
  }
  return all;
}

WideValue Widener::shuffle(const WideValue& value, const WideValue& lane, Shape shape) {
  Value* values = builder_.CreateFreeze(vector(value));
  const auto from = [&](Value* index) {
    return builder_.CreateExtractElement(values, builder_.CreateAnd(index, width_ - 1));
  };
  if (shape.is_uniform()) return {shape, value.shape.is_uniform() ? value.scalar : from(lane.scalar)};
  if (const auto* pattern = dyn_cast<ConstantDataVector>(vector(lane))) {
    SmallVector<int> taken;
    for (unsigned i = 0; i < width_; ++i) taken.push_back(static_cast<int>(pattern->getElementAsInteger(i) % width_));
    return {shape, nullptr, builder_.CreateShuffleVector(values, taken)};
  }
  const WideValue sources{{Shape::varying}, nullptr, builder_.CreateFreeze(vector(lane))};
  Value* all = PoisonValue::get(values->getType());
  for (unsigned i = 0; i < width_; ++i) all = with_lane(all, i, from(lane_of(sources, i)));
  return {shape, nullptr, all};
}

WideValue Widener::private_copies(const AllocaInst& variable, Shape shape) {
  const uint64_t stride = private_stride(variable);
  BasicBlock& entry = builder_.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst* copies =
      IRBuilder<>(&entry, entry.begin()).CreateAlloca(ArrayType::get(builder_.getInt8Ty(), stride * width_));
  copies->setAlignment(variable.getAlign());
  Value* all = builder_.CreatePtrAdd(copies, lane_offsets(builder_.getInt64Ty(), static_cast<int64_t>(stride)));
  return {shape, copies, all, builder_.getTrue()};
}

/// Emits a comparison of consecutive ids with a uniform bound in 32-bit lanes, which takes half the instructions of
/// 64-bit lanes. Returns null for any other comparison, for a constant one, or if the ids may not fit 32 bits.
Value* Widener::narrow_comparison(const ICmpInst& comparison, ArrayRef<WideValue> operands) {
  const unsigned side = operands[0].shape.is_uniform() ? 1 : 0;
  const WideValue& id = operands[side];
  const WideValue& bound = operands[1 - side];
  if (!bound.shape.is_uniform() || !bound.scalar->getType()->isIntegerTy() || !id.shape.is_strided() ||
      id.shape.stride != 1 || id.exact != builder_.getTrue() ||
      (isa<Constant>(id.vector) && isa<Constant>(bound.scalar)) ||
      computeConstantRange(comparison.getOperand(side), false).getUnsignedMax().uge(INT32_MAX))
    return nullptr;
  const CmpInst::Predicate predicate = side == 0 ? comparison.getPredicate() : comparison.getSwappedPredicate();
  const auto clamp = [&](Intrinsic::ID how, Value* value, int64_t to) {
    return builder_.CreateBinaryIntrinsic(how, value, ConstantInt::getSigned(value->getType(), to));
  };
  Value* limit = comparison.isSigned() ? clamp(Intrinsic::smin, clamp(Intrinsic::smax, bound.scalar, -1), INT32_MAX)
                                       : clamp(Intrinsic::umin, bound.scalar, INT32_MAX);
  limit = builder_.CreateTrunc(limit, builder_.getInt32Ty());
  Value* first = builder_.CreateTrunc(id.scalar, builder_.getInt32Ty());
  const auto* literal = dyn_cast<Constant>(bound.scalar);
  if (comparison.isEquality() && !(literal && literal->isNullValue()))
    return builder_.CreateICmp(
        predicate, builder_.CreateAdd(builder_.CreateVectorSplat(width_, first), lane_offsets(first->getType(), 1)),
        builder_.CreateVectorSplat(width_, limit));
  const bool is_strict = ICmpInst::isLT(predicate) || ICmpInst::isGE(predicate);
  Value* below =
      lanes_below(builder_, is_strict ? first : builder_.CreateSub(first, builder_.getInt32(1)), limit, width_);
  const bool holds_below = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate) || predicate == CmpInst::ICMP_EQ;
  return holds_below ? below : builder_.CreateNot(below);
}

Value* Widener::widen_call(const CallInst& call, ArrayRef<WideValue> operands, Value* mask) {
  const ArrayRef<WideValue> arguments = operands.drop_back();
  const auto vectors = [&] { return map_to_vector(arguments, [&](const WideValue& a) { return vector(a); }); };
  if (math_.has(*call.getCalledFunction())) return math_.call(builder_, call, vectors());

  const Intrinsic::ID intrinsic = call.getIntrinsicID();
  if (!isTriviallyVectorizable(intrinsic) || !fits_vector(&call) || !all_of(call.args(), fits_vector))
    return replicate(call, operands, mask);
  SmallVector<Value*> wide = vectors();
  for (const auto& [index, argument] : enumerate(arguments)) {
    if (!isVectorIntrinsicWithScalarOpAtArg(intrinsic, index, nullptr)) continue;
    if (!argument.shape.is_uniform()) return replicate(call, operands, mask);
    wide[index] = argument.scalar;
  }
  return builder_.CreateIntrinsic(wide_type(call.getType()), intrinsic, wide,
                                  isa<FPMathOperator>(call) ? call.getFastMathFlags() : FMFSource());
}

Value* Widener::widen_operation(const Instruction& instruction, ArrayRef<WideValue> operands, Value* mask) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return widen_call(*call, operands, mask);
  if (const auto* read = dyn_cast<LoadInst>(&instruction); read && read->isSimple() && is_row(*read->getType()))
    return load_rows(*read, operands[0], mask);
  if (isa<ExtractElementInst>(instruction) && is_row(*instruction.getOperand(0)->getType()) && width_ % 4 == 0)
    if (const auto* index = dyn_cast<ConstantInt>(instruction.getOperand(1)))
      return column_of(operands[0], index->getZExtValue());
  if (!all_of(instruction.operand_values(), fits_vector)) return replicate(instruction, operands, mask);
  if (const auto* write = dyn_cast<StoreInst>(&instruction); write && write->isSimple()) {
    store(*write, operands[0], operands[1], mask);
    return nullptr;
  }
  if (!fits_vector(&instruction)) return replicate(instruction, operands, mask);
  if (const auto* read = dyn_cast<LoadInst>(&instruction); read && read->isSimple())
    return load(*read, operands[0], mask);
  if (const auto* comparison = dyn_cast<ICmpInst>(&instruction))
    if (Value* narrow = narrow_comparison(*comparison, operands)) return narrow;
  if (!isa<BinaryOperator, UnaryOperator, CmpInst, CastInst, SelectInst, FreezeInst, GetElementPtrInst>(instruction))
    return replicate(instruction, operands, mask);

  SmallVector<Value*> wide;
  for (const auto& [index, operand] : enumerate(operands)) {
    const bool may_be_scalar = isa<GetElementPtrInst>(instruction) || (isa<SelectInst>(instruction) && index == 0);
    wide.push_back(may_be_scalar && operand.shape.is_uniform() ? operand.scalar : vector(operand));
  }
  // Inactive lanes must not divide by zero.
  if (instruction.isIntDivRem() && !isSafeToSpeculativelyExecute(&instruction))
    wide[1] = builder_.CreateSelect(mask, wide[1], ConstantInt::get(wide[1]->getType(), 1));
  Instruction* result = copy(instruction, wide, wide_type(instruction.getType()));
  // What is computed from the lanes' ids alone is a constant. It is often the pattern of a shuffle.
  Constant* known = ConstantFoldInstruction(result, result->getDataLayout());
  return known ? static_cast<Value*>(known) : result;
}

/// Emits a test of whether the result of an instruction has its stride. Extensions, right shifts and masks keep a
/// stride only if the values do not wrap around between the first lane and the last.
Value* Widener::stride_holds(const Instruction& instruction, ArrayRef<WideValue> operands) {
  const unsigned opcode = instruction.getOpcode();
  const bool is_signed = opcode == Instruction::SExt || opcode == Instruction::AShr ||
                         (opcode == Instruction::ZExt && instruction.hasNonNeg());
  const bool is_unsigned = opcode == Instruction::ZExt || opcode == Instruction::LShr || opcode == Instruction::And;
  const WideValue& source = operands[0];
  if (is_signed ? source.shape.no_signed_wrap : !is_unsigned) return builder_.getTrue();

  Value* span = ConstantInt::getSigned(source.scalar->getType(), source.shape.stride * (width_ - 1));
  if (opcode == Instruction::And)
    return builder_.CreateICmpULE(builder_.CreateAdd(builder_.CreateAnd(source.scalar, operands[1].scalar), span),
                                  operands[1].scalar);
  Value* low = source.scalar;
  Value* high = builder_.CreateAdd(low, span);
  if (source.shape.stride < 0) std::swap(low, high);
  return is_signed ? builder_.CreateICmpSLE(low, high) : builder_.CreateICmpULE(low, high);
}

void Widener::guard(ArrayRef<WideValue> operands, Value* mask) {
  const WideValue& value = operands[0];
  const WideValue& bound = operands[1];
  Value* surely_holds = builder_.getFalse();
  if (value.scalar && bound.shape.is_uniform()) { // The first and the last lane bound all the others.
    Value* low = builder_.CreateFreeze(value.scalar);
    Value* high = builder_.CreateAdd(low, builder_.getInt64(value.shape.stride * (width_ - 1)));
    if (value.shape.stride < 0) std::swap(low, high);
    surely_holds = builder_.CreateAnd(builder_.CreateICmpULT(high, bound.scalar), builder_.CreateICmpULE(low, high));
    if (value.exact) surely_holds = builder_.CreateAnd(surely_holds, value.exact);
    surely_holds =
        builder_.CreateIntrinsic(builder_.getInt1Ty(), Intrinsic::expect, {surely_holds, builder_.getTrue()});
  }
  const auto nothing = []() -> Value* { return nullptr; };
  choose(surely_holds, nothing, [&] {
    Value* failed = builder_.CreateLogicalAnd(mask, builder_.CreateICmpUGE(vector(value), vector(bound)));
    leave_if(builder_, any(failed), [&] {
      for (unsigned lane = 0; lane < width_; ++lane) {
        const auto report = [&] {
          call_report(builder_, map_to_vector(operands, [&](const WideValue& o) { return lane_of(o, lane); }));
          return nullptr;
        };
        choose(builder_.CreateExtractElement(failed, lane), report, nothing);
      }
    });
    return nullptr;
  });
}

WideValue Widener::widen(const Instruction& instruction, Shape shape, ArrayRef<WideValue> operands, Value* mask) {
  const std::optional<Builtin> builtin = builtin_of(instruction);
  if (builtin == Builtin::sub_group_barrier) return {shape}; // The lanes are always in step.
  if (callee_of(instruction) == guard_name) {
    guard(operands.drop_back(), mask);
    return {shape};
  }
  if (builtin == Builtin::shuffle) return shuffle(operands[0], operands[1], shape);
  if (builtin == Builtin::ballot)
    return {shape,
            builder_.CreateZExt(bits(builder_.CreateLogicalAnd(mask, vector(operands[0]))), instruction.getType())};
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) return private_copies(*variable, shape);

  const auto scalars = map_to_vector(operands, [](const WideValue& operand) { return operand.scalar; });
  if (shape.is_uniform()) return {shape, copy(instruction, scalars, instruction.getType())};
  WideValue lanes{shape, nullptr, widen_operation(instruction, operands, mask)};
  if (!shape.is_strided()) return lanes;
  if (is_clamp(instruction)) return strided_clamp(instruction, lanes, operands);

  // Lane 0 may be inactive. Its value must still be the one that the stride implies, so the copy may not yield poison.
  if (instruction.getOpcode() == Instruction::Or) {
    lanes.scalar = builder_.CreateAdd(scalars[0], scalars[1]);
  } else if (isa<ZExtInst>(instruction) && instruction.hasNonNeg()) {
    lanes.scalar = builder_.CreateSExt(scalars[0], instruction.getType());
  } else {
    Instruction* first = copy(instruction, scalars, instruction.getType());
    first->dropPoisonGeneratingFlags();
    lanes.scalar = first;
  }
  lanes.exact = stride_holds(instruction, operands);
  for (const WideValue& operand : operands)
    if (operand.shape.is_strided() && operand.exact != builder_.getTrue())
      lanes.exact = builder_.CreateAnd(lanes.exact, operand.exact);
  return lanes;
}

} // namespace candor::lower
