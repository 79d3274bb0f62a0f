// The shape of a launch: its sizes, the ranges of its ids, and its sub-groups.
#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// Emits the sizes of a launch as 64-bit values. They are constants where the variant fixes them, and otherwise loads
/// from the launch's header.
class Geometry {
public:
  /// `arguments` points to the abi::LaunchHeader.
  Geometry(const Job& job, IRBuilderBase& builder, Value* arguments)
      : job_(job), builder_(builder), arguments_(arguments) {}

  Value* global_size(unsigned axis) const;
  Value* global_offset(unsigned axis) const;
  Value* group_count(unsigned axis) const;
  Value* local_size(unsigned axis) const;

  /// Splits a linear id into one id for each axis, given the sizes of the two fastest axes. The id may be a vector.
  std::array<Value*, 3> split(Value* linear, Value* x_size, Value* y_size) const;

private:
  Value* load(size_t offset, unsigned bits, uint64_t bound) const;

  const Job& job_;
  IRBuilderBase& builder_;
  Value* arguments_;
};

/// Returns whether the kernel's launches extend along this axis. On any other axis, each size is 1 and each id is 0.
bool uses_axis(const Job& job, unsigned axis);

/// Returns the values that a global id or a group id can have.
ConstantRange id_range(const Job& job);

/// Returns the values that a local id can have.
ConstantRange local_id_range(const Job& job, unsigned axis);

/// Returns whether the kernel could tell how its work-items are divided into sub-groups.
bool observes_sub_groups(Job& job);

/// Returns the bytes of group scratch that the kernel needs for each sub-group.
uint64_t scratch_per_sub_group(Job& job);

} // namespace candor::lower
