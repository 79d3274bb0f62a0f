// Widens single instructions, so that they run for all lanes at once. vectorize.hpp has the invariants.
#pragma once

#include "compiler/lower/analysis/shape.hpp"
#include "compiler/lower/targets/cpu/vector_math.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// A value for all lanes. A uniform value has `scalar`, a varying one has `vector`, and a strided one has all three
/// members.
struct WideValue {
  Shape shape;
  Value* scalar = nullptr; ///< This is the value of lane 0.
  Value* vector = nullptr; ///< This is an array if the type cannot be the element of a vector.
  Value* exact = nullptr;  ///< This flag says at run time whether the stride holds.
};

class Widener {
public:
  Widener(IRBuilder<>& builder, unsigned width, const VectorMath& math)
      : builder_(builder), width_(width), math_(math) {}

  /// Emits `instruction` for the lanes in `mask`, which is never empty. It may leave the builder in a new block.
  WideValue widen(const Instruction& instruction, Shape shape, ArrayRef<WideValue> operands, Value* mask);

  /// Returns the value of a parameter from what the caller passes: the vector if it is varying, and otherwise the value
  /// of lane 0.
  WideValue parameter(Value* value, Shape shape);

  Type* wide_type(Type* type) const;
  Value* vector(const WideValue& lanes);
  Value* blend(Value* mask, Value* fresh, Value* old);
  Value* any(Value* mask) { return builder_.CreateIsNotNull(bits(mask)); }
  Value* is_full(Value* mask) { return builder_.CreateIsNull(builder_.CreateNot(bits(mask))); }

private:
  // widen.cpp
  Value* widen_operation(const Instruction& instruction, ArrayRef<WideValue> operands, Value* mask);
  Value* widen_call(const CallInst& call, ArrayRef<WideValue> operands, Value* mask);
  Value* narrow_comparison(const ICmpInst& comparison, ArrayRef<WideValue> operands);
  Value* replicate(const Instruction& instruction, ArrayRef<WideValue> operands, Value* mask);
  Value* stride_holds(const Instruction& instruction, ArrayRef<WideValue> operands);
  void guard(ArrayRef<WideValue> operands, Value* mask);
  WideValue shuffle(const WideValue& value, const WideValue& lane, Shape shape);
  WideValue private_copies(const AllocaInst& variable, Shape shape);

  // widen_clamps.cpp. These complete a `result` that has only its shape and its vector.
  WideValue strided_clamp(const Instruction& clamp, WideValue result, ArrayRef<WideValue> operands);
  WideValue strided_select(WideValue result, ArrayRef<WideValue> operands);

  // widen_memory.cpp
  Value* load_rows(const LoadInst& load, const WideValue& address, Value* mask);
  Value* column_of(const WideValue& rows, unsigned index);
  Value* load(const LoadInst& load, const WideValue& address, Value* mask);
  void store(const StoreInst& store, const WideValue& value, const WideValue& address, Value* mask);
  Value* address_of(const WideValue& strided, unsigned lane);
  Value* is_contiguous(const WideValue& address, Type* element);

  Instruction* copy(const Instruction& instruction, ArrayRef<Value*> operands, Type* type);
  Value* lane_of(const WideValue& lanes, unsigned lane);
  Value* with_lane(Value* wide, unsigned lane, Value* value);
  Value* bits(Value* mask) { return builder_.CreateBitCast(mask, builder_.getIntNTy(width_)); }
  Constant* lane_offsets(Type* type, int64_t stride) const;

  /// Emits `condition ? then() : otherwise()` as control flow. The callbacks return null if they have no value.
  Value* choose(Value* condition, function_ref<Value*()> then, function_ref<Value*()> otherwise);

  IRBuilder<>& builder_;
  unsigned width_;
  const VectorMath& math_;
};

} // namespace candor::lower
