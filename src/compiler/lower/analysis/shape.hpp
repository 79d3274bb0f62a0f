// The shape of a value says how it differs between the lanes of a vector.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

struct Shape {
  enum Kind {
    unknown, ///< The value has not been analysed yet.
    uniform, ///< The value is the same in all lanes.
    /// Lane k has the value of lane 0 plus k times `stride`. After some operations, that holds only if a test at run
    /// time passes.
    strided,
    varying
  };

  Kind kind = unknown;
  int64_t stride = 0;
  bool no_signed_wrap = false; ///< For a strided value, this says that sign extension keeps the stride.

  bool operator==(const Shape&) const = default;
  bool is_uniform() const { return kind == uniform; }
  bool is_strided() const { return kind == strided; }
};

/// Returns the most exact shape that describes both `a` and `b`.
Shape meet(Shape a, Shape b);

/// Returns whether an instruction is of a kind that can keep an index within bounds: a minimum, a maximum, a saturating
/// subtraction or a select. Away from the bounds, it keeps the index's stride.
bool is_clamp(const Instruction& instruction);

/// Returns the shape of an instruction that is not a phi, from those of its operands.
Shape derive_shape(const Instruction& instruction, function_ref<Shape(const Value*)> shape_of);

/// Returns the distance between two lanes' copies of a private variable.
uint64_t private_stride(const AllocaInst& variable);

} // namespace candor::lower
