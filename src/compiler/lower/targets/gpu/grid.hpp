// Maps work-items to a GPU's grid of threads.
#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// Emits a GPU's instructions for ids, barriers and communication in a warp.
class Grid {
public:
  virtual ~Grid() = default;

  /// These emit the position of the thread, in 32 or 64 bits, whichever suits the target.
  virtual Value* thread_id(IRBuilderBase& builder, unsigned axis) const = 0;
  virtual Value* block_id(IRBuilderBase& builder, unsigned axis) const = 0;

  /// Returns null if the global id has to be computed from the thread's id and the block's id.
  virtual Value* global_id(IRBuilderBase&, unsigned) const { return nullptr; }

  /// These emit 32-bit values. By default, consecutive threads form a sub-group.
  virtual Value* lane(const Job& job, IRBuilderBase& builder) const;
  virtual Value* sub_group_id(const Job& job, IRBuilderBase& builder) const;

  /// Emits the position in its warp of the sub-group's first work-item.
  Value* first_lane(const Job& job, IRBuilderBase& builder) const;

  // These expand the built-ins of the same names. Here, lanes and votes are numbered within the whole warp.
  virtual void barrier(IRBuilderBase& builder) const = 0;
  virtual void sub_group_barrier(IRBuilderBase& builder) const = 0;
  virtual Value* shuffle(IRBuilderBase& builder, Value* value, Value* lane) const = 0;
  virtual Value* divergent_shuffle(IRBuilderBase& builder, Value* value, Value* lane) const {
    return shuffle(builder, value, lane);
  }
  virtual Value* ballot(IRBuilderBase& builder, Value* vote) const = 0;

  // In these, `members` has 64 bits, and a ballot may have votes of other lanes too. The defaults are for a GPU whose
  // warps always run in step.
  virtual void partial_barrier(IRBuilderBase& builder, Value* /*members*/) const { sub_group_barrier(builder); }
  virtual Value* partial_shuffle(IRBuilderBase& builder, Value* value, Value* lane, Value* /*members*/) const {
    return shuffle(builder, value, lane);
  }
  virtual Value* partial_ballot(IRBuilderBase& builder, Value* vote, Value* /*members*/) const {
    return ballot(builder, vote);
  }
  virtual Value* active_lanes(IRBuilderBase& builder) const { return ballot(builder, builder.getTrue()); }
};

/// Replaces the id built-ins. In a range kernel, the threads past the end of the range return at once. In the wide
/// variant of one, each thread loops over many work-items.
void map_to_grid(Job& job, const Grid& grid);

/// Returns the size of a whole warp, unless the kernel requires a smaller sub-group.
inline uint32_t sub_group_size_within(const Job& job, uint32_t warp_size) {
  return std::min(job.required_sub_group_size_or(warp_size), warp_size);
}

/// Sets the job's warp size, and the local memory that the scratch of its sub-groups takes.
void plan_sub_groups(Job& job, uint32_t warp_size);

/// Replaces the built-ins of groups and sub-groups.
void expand_group_builtins(Job& job, const Grid& grid, Value* scratch, Value* local_memory);

/// Does the same for a target whose local memory consists of variables in address space 3.
void expand_group_builtins(Job& job, const Grid& grid);

} // namespace candor::lower
