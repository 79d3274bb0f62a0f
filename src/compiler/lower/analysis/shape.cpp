#include "compiler/lower/analysis/shape.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

using ShapeOf = function_ref<Shape(const Value*)>;

constexpr Shape uniform{Shape::uniform};
constexpr Shape varying{Shape::varying};

/// Returns a strided shape, or a varying one if the stride is so large that the lanes of the widest vector could span
/// the whole type.
Shape strided(const Instruction& instruction, __int128 stride, bool no_signed_wrap) {
  const Type* type = instruction.getType();
  const bool wide = type->isPointerTy() || type->isIntegerTy(64);
  if (!wide && !type->isIntegerTy(32)) return varying;
  const int64_t limit = int64_t{1} << (wide ? 56 : 24);
  if (stride == 0 || stride >= limit || stride <= -limit) return varying;
  return {Shape::strided, static_cast<int64_t>(stride), no_signed_wrap};
}

Shape of_address(const GetElementPtrInst& address, ShapeOf shape_of) {
  __int128 stride = shape_of(address.getPointerOperand()).stride;
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
    const Shape shape = shape_of(index.getOperand());
    if (shape.is_uniform()) continue;
    if (!index.getOperand()->getType()->isIntegerTy(64)) return varying;
    stride +=
        static_cast<__int128>(shape.stride) * index.getSequentialElementStride(address.getDataLayout()).getFixedValue();
  }
  return strided(address, stride, false);
}

/// Returns the shape of an operation that has at least one strided operand and no varying one.
Shape of_arithmetic(const Instruction& instruction, ShapeOf shape_of) {
  const Shape a = shape_of(instruction.getOperand(0));
  const Shape b = isa<BinaryOperator>(instruction) ? shape_of(instruction.getOperand(1)) : uniform;
  const auto* literal = isa<BinaryOperator>(instruction) ? dyn_cast<ConstantInt>(instruction.getOperand(1)) : nullptr;
  const std::optional<int64_t> factor = literal ? literal->getValue().trySExtValue() : std::nullopt;
  const bool operands_exact = (a.is_uniform() || a.no_signed_wrap) && (b.is_uniform() || b.no_signed_wrap);
  const auto result = [&](__int128 stride) {
    return strided(instruction, stride, operands_exact && instruction.hasNoSignedWrap());
  };
  const bool is_shift = factor && *factor >= 0 && *factor < 56;

  switch (instruction.getOpcode()) {
  case Instruction::Add: return result(a.stride + b.stride);
  case Instruction::Sub: return result(a.stride - b.stride);
  case Instruction::Trunc: return result(a.stride);
  case Instruction::Mul: return factor ? result(static_cast<__int128>(a.stride) * *factor) : varying;
  case Instruction::Shl: return is_shift ? result(static_cast<__int128>(a.stride) << *factor) : varying;
  case Instruction::Or:
    return cast<PossiblyDisjointInst>(instruction).isDisjoint()
               ? strided(instruction, a.stride + b.stride, operands_exact)
               : varying;
  case Instruction::Freeze:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
    return instruction.getOperand(0)->getType()->isIntegerTy(32) == instruction.getType()->isIntegerTy(32)
               ? strided(instruction, a.stride, a.no_signed_wrap)
               : varying;
  // These operations keep a stride only if the lanes do not wrap around, which the vectoriser checks at run time.
  case Instruction::SExt:
  case Instruction::ZExt: return strided(instruction, a.stride, true);
  case Instruction::AShr:
  case Instruction::LShr:
    return is_shift && a.stride % (int64_t{1} << *factor) == 0 ? strided(instruction, a.stride >> *factor, true)
                                                               : varying;
  case Instruction::And:
    return literal && literal->getValue().isMask() && a.stride > 0 ? strided(instruction, a.stride, true) : varying;
  default: return varying;
  }
}

/// Returns the shape of a select whose condition may well be the same in all lanes, because it is uniform or compares
/// an id with a bound. The vectoriser checks at run time that all lanes take one strided side.
Shape of_select(const SelectInst& select, ShapeOf shape_of) {
  const Shape a = shape_of(select.getTrueValue());
  const Shape b = shape_of(select.getFalseValue());
  const auto* test = dyn_cast<ICmpInst>(select.getCondition());
  const bool tests_id = test && !shape_of(test).is_uniform() && shape_of(test->getOperand(0)) != varying &&
                        shape_of(test->getOperand(1)) != varying;
  if (!tests_id && !shape_of(select.getCondition()).is_uniform()) return varying;
  if (tests_id && a.is_uniform() != b.is_uniform()) return a.is_uniform() ? b : a;
  return a.is_strided() ? meet(a, b) : varying;
}

/// Returns the shape of a clamp that has a strided operand.
Shape of_clamp(const Instruction& clamp, ShapeOf shape_of) {
  if (const auto* select = dyn_cast<SelectInst>(&clamp)) return of_select(*select, shape_of);
  const Shape a = shape_of(clamp.getOperand(0));
  const Shape b = shape_of(clamp.getOperand(1));
  if (isa<MinMaxIntrinsic>(clamp)) return a.is_uniform() ? b : b.is_uniform() ? a : varying;
  return a.is_strided() && b.is_uniform() ? strided(clamp, a.stride, false) : varying;
}

/// Returns whether an instruction with uniform operands can run once for all lanes.
bool can_run_once(const Instruction& instruction) {
  return !instruction.isVolatile() &&
         (isa<LoadInst, StoreInst, FenceInst, MemIntrinsic>(instruction) || !instruction.mayHaveSideEffects());
}

} // namespace

uint64_t private_stride(const AllocaInst& variable) {
  const uint64_t size = variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
  return alignTo(std::max<uint64_t>(size, 1), variable.getAlign());
}

Shape meet(Shape a, Shape b) {
  if (a.kind == Shape::unknown) return b;
  if (b.kind == Shape::unknown) return a;
  if (a.kind != b.kind || a.stride != b.stride) return varying;
  return {a.kind, a.stride, a.no_signed_wrap && b.no_signed_wrap};
}

bool is_clamp(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return isa<SelectInst, MinMaxIntrinsic>(instruction) || (call && call->getIntrinsicID() == Intrinsic::usub_sat);
}

Shape derive_shape(const Instruction& instruction, ShapeOf shape_of) {
  if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
    return strided(instruction, private_stride(*variable), false);
  const std::optional<Builtin> builtin = builtin_of(instruction);
  if (builtin == Builtin::ballot || is_barrier(instruction)) return uniform;

  const auto any_operand = [&](Shape::Kind kind) {
    return any_of(instruction.operand_values(), [&](const Value* operand) { return shape_of(operand).kind == kind; });
  };
  if (any_operand(Shape::unknown)) return {};
  if (builtin == Builtin::shuffle)
    return shape_of(instruction.getOperand(0)).is_uniform() || shape_of(instruction.getOperand(1)).is_uniform()
               ? uniform
               : varying;
  if (is_clamp(instruction) && any_operand(Shape::strided)) return of_clamp(instruction, shape_of);
  if (any_operand(Shape::varying)) return varying;
  if (!any_operand(Shape::strided)) return can_run_once(instruction) ? uniform : varying;
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return of_address(*address, shape_of);
  return of_arithmetic(instruction, shape_of);
}

} // namespace candor::lower
