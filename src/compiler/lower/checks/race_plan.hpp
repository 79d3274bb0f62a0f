// Chooses the accesses that could be part of a race between the work-items of one kernel.
#pragma once

#include "compiler/lower/checks/checker.hpp"

namespace candor::lower {

struct RacePlan {
  /// This needs the kernel as it is before any check has been added. It fills in the cells' sizes in `job.lowered`.
  RacePlan(Job& job, ArrayRef<Access> accesses);

  SmallVector<const Access*> local;        ///< These may be accesses of local memory.
  SmallVector<const Access*> racing_local; ///< Of those, these are the writes, and the reads that may meet a write.
  SmallVector<std::pair<const Access*, unsigned>> racing_global; ///< Each has the `cell_shift` of its capture.

  /// Sub-group functions order the accesses of a sub-group, which then counts as one work-item.
  bool by_sub_group = false;
  bool sees_all_local_writes = true;
};

} // namespace candor::lower
