// The interface to a GPU's matrix instructions. sycl/detail/builtins.hpp describes the built-ins that it expands.
#pragma once

#include "compiler/lower/ir/builtins.hpp"

namespace candor::lower {

class MatrixUnit {
public:
  virtual ~MatrixUnit() = default;

  virtual detail::matrix_unit kind() const = 0;
  virtual unsigned warp_size() const { return 32; }
  virtual bool multiplies(detail::matrix_operands operands) const = 0;

  /// Emits the product of one tile. The last three arguments point to the thread's parts of the operands.
  virtual void multiply(IRBuilderBase& builder, detail::matrix_operands operands, Value* sum, Value* left,
                        Value* right) const = 0;

  /// Returns whether the next two may be called.
  virtual bool has_loads() const { return false; }
  virtual void load(IRBuilderBase&, Value* /*words*/, Value* /*row*/, unsigned /*count*/, bool /*transposes*/) const {}
  virtual Value* transpose(IRBuilderBase&, Value* /*word*/) const { return nullptr; }
};

} // namespace candor::lower
