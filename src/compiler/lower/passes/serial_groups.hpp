// Rewrites the group built-ins of kernels whose work-items do not run side by side. In a range kernel or a single task,
// each work-item is a work-group of its own. In a hierarchical kernel, the leader does the work of its whole group.
// This pass does not depend on the target, so all backends agree.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

class SerialGroups {
public:
  /// Finds out whether the kernel is hierarchical, and replaces the built-in that asks for that.
  explicit SerialGroups(Job& job);

  /// Rewrites each function that stands for one work-item, which is one that calls the built-in `enter_range_item` or
  /// `enter_work_item`. It first calls `inline_callees` to bring all of that work-item's code into the function.
  void rewrite_work_item_functions(function_ref<void(Function&)> inline_callees) const;

  /// Rewrites what has been inlined into the kernel so far.
  void rewrite_kernel() const;

private:
  Job& job_;
};

} // namespace candor::lower
