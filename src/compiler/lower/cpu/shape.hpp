// How a value differs between the work-items that share a vector.
#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

struct Shape {
  enum Kind {
    unknown, ///< not analysed yet
    uniform, ///< the same in all lanes
    strided, ///< lane 0's value plus `stride` for each lane; some operations make that true only if a check passes
    varying
  };

  Kind kind = unknown;
  int64_t stride = 0;
  bool no_signed_wrap = false; ///< of a strided value: sign extension keeps the stride

  bool operator==(const Shape&) const = default;
  bool is_uniform() const { return kind == uniform; }
  bool is_strided() const { return kind == strided; }
};

/// The most exact shape that describes both.
Shape meet(Shape a, Shape b);

/// The shape of an instruction that is not a phi, from those of its operands.
Shape derive_shape(const Instruction& instruction, function_ref<Shape(const Value*)> shape_of);

/// The distance between two lanes' copies of a private variable.
uint64_t private_stride(const AllocaInst& variable);

} // namespace candor::lower
