// Single instructions, for all lanes at once.
#pragma once

#include "compiler/lower/cpu/shape.hpp"
#include "compiler/lower/cpu/vector_math.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// A value of all lanes. A uniform one has `scalar`, a varying one `vector`, and a strided one all three.
struct Lanes {
  Shape shape;
  Value* scalar = nullptr; ///< lane 0's
  Value* vector = nullptr; ///< an array, where the type cannot be a vector's element
  Value* exact = nullptr;  ///< whether the stride holds this time
};

class Widener {
public:
  Widener(IRBuilder<>& builder, unsigned width, const VectorMath& math)
      : builder_(builder), width_(width), math_(math) {}

  /// Emits `instruction` for the lanes in `mask`, which is never empty. It may leave the builder in a new block.
  Lanes widen(const Instruction& instruction, Shape shape, ArrayRef<Lanes> operands, Value* mask);

  /// A parameter's lanes, from what the caller passes: the vector if it is varying, else lane 0's value.
  Lanes parameter(Value* value, Shape shape);

  Type* wide_type(Type* type) const;
  Value* vector(const Lanes& lanes);
  Value* blend(Value* mask, Value* fresh, Value* old);
  Value* any(Value* mask) { return builder_.CreateIsNotNull(bits(mask)); }
  Value* is_full(Value* mask) { return builder_.CreateIsNull(builder_.CreateNot(bits(mask))); }

private:
  // widen.cpp
  Value* widen_operation(const Instruction& instruction, ArrayRef<Lanes> operands, Value* mask);
  Value* widen_call(const CallInst& call, ArrayRef<Lanes> operands, Value* mask);
  Value* narrow_comparison(const ICmpInst& comparison, ArrayRef<Lanes> operands);
  Value* replicate(const Instruction& instruction, ArrayRef<Lanes> operands, Value* mask);
  Value* stride_holds(const Instruction& instruction, ArrayRef<Lanes> operands);
  void guard(ArrayRef<Lanes> operands, Value* mask);
  Lanes shuffle(const Lanes& value, const Lanes& lane, Shape shape);
  Lanes private_copies(const AllocaInst& variable, Shape shape);

  // widen_memory.cpp
  Value* load(const LoadInst& load, const Lanes& address, Value* mask);
  void store(const StoreInst& store, const Lanes& value, const Lanes& address, Value* mask);
  Value* address_of(const Lanes& strided, unsigned lane);
  Value* is_contiguous(const Lanes& address, Type* element);

  Instruction* copy(const Instruction& instruction, ArrayRef<Value*> operands, Type* type);
  Value* lane_of(const Lanes& lanes, unsigned lane);
  Value* with_lane(Value* wide, unsigned lane, Value* value);
  Value* bits(Value* mask) { return builder_.CreateBitCast(mask, builder_.getIntNTy(width_)); }
  Constant* lane_offsets(Type* type, int64_t stride) const;

  /// `condition ? then() : otherwise()`, as control flow. The callbacks return null for no value.
  Value* choose(Value* condition, function_ref<Value*()> then, function_ref<Value*()> otherwise);

  IRBuilder<>& builder_;
  unsigned width_;
  const VectorMath& math_;
};

} // namespace candor::lower
