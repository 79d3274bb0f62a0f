// Group built-ins in kernels whose work-items do not run side by side. In a range kernel or a single task, each
// work-item is a work-group of its own. In a hierarchical kernel, the leader does the work of its whole group.
// These rules are applied before the target is looked at, so that all backends agree.
#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

class SerialGroups {
public:
  /// Finds out whether the kernel is hierarchical, and answers `__candor_is_hierarchical`.
  explicit SerialGroups(Job& job);

  /// Rewrites each function that stands for one work-item: those that call `__candor_enter_range_item` or
  /// `__candor_enter_work_item`. It first has `inline_callees` bring all of that work-item's code into the function.
  void rewrite_work_item_functions(function_ref<void(Function&)> inline_callees) const;

  /// Rewrites what has been inlined into the kernel so far.
  void rewrite_kernel() const;

private:
  Job& job_;
  bool hierarchical_;
};

} // namespace candor::lower
