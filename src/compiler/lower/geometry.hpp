#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// The sizes of a launch, as 64-bit values: constants where the variant fixes them, else loads from its header.
class Geometry {
public:
  /// `arguments` points to the abi::LaunchHeader.
  Geometry(const Job& job, IRBuilderBase& builder, Value* arguments)
      : job_(job), builder_(builder), arguments_(arguments) {}

  Value* global_size(unsigned axis) const;
  Value* global_offset(unsigned axis) const;
  Value* group_count(unsigned axis) const;
  Value* local_size(unsigned axis) const;

  /// Splits a linear id, given the size of each axis but the slowest. Works on vectors too.
  std::array<Value*, 3> split(Value* linear, Value* x_size, Value* y_size) const;

private:
  Value* load(size_t offset, unsigned bits, uint64_t bound) const;

  const Job& job_;
  IRBuilderBase& builder_;
  Value* arguments_;
};

/// The values that a global id or a group id can have.
ConstantRange id_range(const Job& job);

/// The values that a local id can have.
ConstantRange local_id_range(const Job& job, unsigned axis);

} // namespace candor::lower
