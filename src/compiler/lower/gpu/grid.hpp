// Work-items on a GPU's grid of threads.
#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// Where a thread is in the native grid, as 32-bit values.
class Grid {
public:
  virtual ~Grid() = default;
  virtual Value* thread_id(IRBuilderBase& builder, unsigned axis) const = 0;
  virtual Value* block_id(IRBuilderBase& builder, unsigned axis) const = 0;
};

/// Gives the id built-ins their values. A range kernel also gets its guard against the threads that round the grid
/// up or, in the wide variant, a loop in which each thread takes many work-items.
void map_to_grid(Job& job, const Grid& grid);

/// The thread's position in its block, counted with the fastest axis first.
Value* linear_thread_id(const Job& job, const Grid& grid, IRBuilderBase& builder);

} // namespace candor::lower
