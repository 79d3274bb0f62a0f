// Work-items on a GPU's grid of threads.
#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// What a GPU has instructions for.
class Grid {
public:
  virtual ~Grid() = default;

  /// Where a thread is. Ids have 32 or 64 bits, as the target likes them.
  virtual Value* thread_id(IRBuilderBase& builder, unsigned axis) const = 0;
  virtual Value* block_id(IRBuilderBase& builder, unsigned axis) const = 0;

  /// Null if it has to be computed from those two.
  virtual Value* global_id(IRBuilderBase&, unsigned) const { return nullptr; }

  /// As 32-bit values. By default, consecutive threads form a sub-group.
  virtual Value* lane(const Job& job, IRBuilderBase& builder) const;
  virtual Value* sub_group_id(const Job& job, IRBuilderBase& builder) const;

  /// The lane in its warp of the sub-group's first work-item.
  Value* first_lane(const Job& job, IRBuilderBase& builder) const;

  // The device built-ins of these names. Their lanes and votes are those of the whole warp.
  virtual void barrier(IRBuilderBase& builder) const = 0;
  virtual void sub_group_barrier(IRBuilderBase& builder) const = 0;
  virtual Value* shuffle(IRBuilderBase& builder, Value* value, Value* lane) const = 0;
  virtual Value* divergent_shuffle(IRBuilderBase& builder, Value* value, Value* lane) const {
    return shuffle(builder, value, lane);
  }
  virtual Value* ballot(IRBuilderBase& builder, Value* vote) const = 0;
};

/// Gives the id built-ins their values. A range kernel also gets its guard against the threads that round the grid
/// up or, in the wide variant, a loop in which each thread takes many work-items.
void map_to_grid(Job& job, const Grid& grid);

/// several.cpp. The same for a large range, with several work-items for each thread. False if that would not pay.
bool give_threads_several_items(Job& job, const Grid& grid);

/// Sets the job's sub-group size, and the local memory that group scratch takes at that size. A sub-group is a whole
/// warp, unless the kernel requires a smaller one.
void plan_sub_groups(Job& job, uint32_t warp_size);

/// Replaces the built-ins of groups and sub-groups.
void expand_group_builtins(Job& job, const Grid& grid, Value* scratch, Value* local_memory);

/// The same, for a target whose local memory is variables in address space 3.
void expand_group_builtins(Job& job, const Grid& grid);

} // namespace candor::lower
