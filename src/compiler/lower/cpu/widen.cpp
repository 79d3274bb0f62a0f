#include "compiler/lower/cpu/widen.hpp"

#include "compiler/lower/cpu/guards.hpp"
#include "compiler/lower/cpu/lanes_below.hpp"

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

Lanes Widener::parameter(Value* value, Shape shape) {
  if (shape.is_uniform()) return {shape, value};
  if (!shape.is_strided()) return {shape, nullptr, value};
  Value* all =
      builder_.CreateNSWAdd(builder_.CreateVectorSplat(width_, value), lane_offsets(value->getType(), shape.stride));
  return {shape, value, all, builder_.getTrue()};
}

Value* Widener::lane_of(const Lanes& lanes, unsigned lane) {
  if (lanes.shape.is_uniform()) return lanes.scalar;
  if (lanes.vector->getType()->isArrayTy()) return builder_.CreateExtractValue(lanes.vector, lane);
  return builder_.CreateExtractElement(lanes.vector, lane);
}

Value* Widener::with_lane(Value* wide, unsigned lane, Value* value) {
  if (wide->getType()->isArrayTy()) return builder_.CreateInsertValue(wide, value, lane);
  return builder_.CreateInsertElement(wide, value, lane);
}

Value* Widener::vector(const Lanes& lanes) {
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

Value* Widener::replicate(const Instruction& instruction, ArrayRef<Lanes> operands, Value* mask) {
  Type* type = instruction.getType();
  Value* all = type->isVoidTy() ? nullptr : PoisonValue::get(wide_type(type));
  const bool harmless = !isa<CallInst>(instruction) && isSafeToSpeculativelyExecute(&instruction);
  for (unsigned lane = 0; lane < width_; ++lane) {
    const auto run = [&]() -> Value* {
      Value* value = copy(instruction, map_to_vector(operands, [&](const Lanes& o) { return lane_of(o, lane); }), type);
      return all ? with_lane(all, lane, value) : nullptr;
    };
    all = harmless ? run() : choose(builder_.CreateExtractElement(mask, lane), run, [&] { return all; });
  }
  return all;
}

Lanes Widener::shuffle(const Lanes& value, const Lanes& lane, Shape shape) {
  Value* values = builder_.CreateFreeze(vector(value));
  const auto from = [&](Value* index) {
    return builder_.CreateExtractElement(values, builder_.CreateAnd(index, width_ - 1));
  };
  if (shape.is_uniform()) return {shape, value.shape.is_uniform() ? value.scalar : from(lane.scalar)};
  const Lanes sources{{Shape::varying}, nullptr, builder_.CreateFreeze(vector(lane))};
  Value* all = PoisonValue::get(values->getType());
  for (unsigned i = 0; i < width_; ++i) all = with_lane(all, i, from(lane_of(sources, i)));
  return {shape, nullptr, all};
}

Lanes Widener::private_copies(const AllocaInst& variable, Shape shape) {
  const uint64_t stride = private_stride(variable);
  BasicBlock& entry = builder_.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst* copies =
      IRBuilder<>(&entry, entry.begin()).CreateAlloca(ArrayType::get(builder_.getInt8Ty(), stride * width_));
  copies->setAlignment(variable.getAlign());
  Value* all = builder_.CreatePtrAdd(copies, lane_offsets(builder_.getInt64Ty(), static_cast<int64_t>(stride)));
  return {shape, copies, all, builder_.getTrue()};
}

/// Ids are 64 bits wide but mostly small, and comparing 32-bit lanes takes half the instructions. Null if not so.
Value* Widener::narrow_comparison(const ICmpInst& comparison, ArrayRef<Lanes> operands) {
  const unsigned side = operands[0].shape.is_uniform() ? 1 : 0;
  const Lanes& id = operands[side];
  const Lanes& bound = operands[1 - side];
  if (!bound.shape.is_uniform() || !bound.scalar->getType()->isIntegerTy() || !id.shape.is_strided() ||
      id.shape.stride != 1 || id.exact != builder_.getTrue() ||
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

Value* Widener::widen_call(const CallInst& call, ArrayRef<Lanes> operands, Value* mask) {
  const ArrayRef<Lanes> arguments = operands.drop_back();
  const auto vectors = [&] { return map_to_vector(arguments, [&](const Lanes& a) { return vector(a); }); };
  if (math_.has(*call.getCalledFunction())) return math_.call(builder_, *call.getCalledFunction(), vectors());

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

Value* Widener::widen_operation(const Instruction& instruction, ArrayRef<Lanes> operands, Value* mask) {
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return widen_call(*call, operands, mask);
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
  if (instruction.isIntDivRem() && !isSafeToSpeculativelyExecute(&instruction)) // idle lanes must not divide by zero
    wide[1] = builder_.CreateSelect(mask, wide[1], ConstantInt::get(wide[1]->getType(), 1));
  return copy(instruction, wide, wide_type(instruction.getType()));
}

/// Extensions, right shifts and masks keep a stride only if the lanes do not wrap around between the first and last.
Value* Widener::stride_holds(const Instruction& instruction, ArrayRef<Lanes> operands) {
  const unsigned opcode = instruction.getOpcode();
  const bool is_signed = opcode == Instruction::SExt || opcode == Instruction::AShr ||
                         (opcode == Instruction::ZExt && instruction.hasNonNeg());
  const bool is_unsigned = opcode == Instruction::ZExt || opcode == Instruction::LShr || opcode == Instruction::And;
  const Lanes& source = operands[0];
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

void Widener::guard(ArrayRef<Lanes> operands, Value* mask) {
  const Lanes& value = operands[0];
  const Lanes& bound = operands[1];
  Value* surely_holds = builder_.getFalse();
  if (value.scalar && bound.shape.is_uniform()) { // the outer lanes tell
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
          call_report(builder_, map_to_vector(operands, [&](const Lanes& o) { return lane_of(o, lane); }));
          return nullptr;
        };
        choose(builder_.CreateExtractElement(failed, lane), report, nothing);
      }
    });
    return nullptr;
  });
}

Lanes Widener::widen(const Instruction& instruction, Shape shape, ArrayRef<Lanes> operands, Value* mask) {
  const StringRef callee = callee_of(instruction);
  if (callee == "__candor_sub_group_barrier") return {shape}; // the lanes are always in step
  if (callee == guard_name) return guard(operands.drop_back(), mask), Lanes{shape};
  if (callee == "__candor_shuffle") return shuffle(operands[0], operands[1], shape);
  if (callee == "__candor_ballot")
    return {shape,
            builder_.CreateZExt(bits(builder_.CreateLogicalAnd(mask, vector(operands[0]))), instruction.getType())};
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction)) return private_copies(*variable, shape);

  const auto scalars = map_to_vector(operands, [](const Lanes& operand) { return operand.scalar; });
  if (shape.is_uniform()) return {shape, copy(instruction, scalars, instruction.getType())};
  Lanes lanes{shape, nullptr, widen_operation(instruction, operands, mask)};
  if (!shape.is_strided()) return lanes;

  // Lane 0 may be idle, and then its value is what the stride implies, whatever the instruction's flags promise.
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
  for (const Lanes& operand : operands)
    if (operand.shape.is_strided() && operand.exact != builder_.getTrue())
      lanes.exact = builder_.CreateAnd(lanes.exact, operand.exact);
  return lanes;
}

} // namespace candor::lower
