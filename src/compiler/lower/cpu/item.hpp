// The kernel as a function of one work-item, whose ids are parameters.
#pragma once

#include "compiler/lower/cpu/lane_plan.hpp"

namespace candor::lower {

/// The positions of its parameters. Each id has one for each axis.
namespace item_parameter {
enum : unsigned {
  arguments,
  local_memory,
  group_scratch,
  global_id,
  local_id = global_id + 3,
  group_id = local_id + 3,
  sub_group_id = group_id + 3,
  lane,
  count
};
} // namespace item_parameter

/// How work-items share the lanes of a vector.
struct Packing {
  unsigned width = 1;
  bool in_rows = true;  ///< a vector's work-items differ on axis 0 alone
  bool partial = false; ///< the last vector of a group may have idle lanes

  std::array<Shape, item_parameter::count> shapes() const;
};

/// How the parameters of a vectorised work-item function differ between the sub-groups of a work-group.
SmallVector<Shape> shapes_in_group();

/// Turns `job.kernel` into the function of one work-item.
void make_item_function(Job& job, unsigned sub_group_size);

/// Sub-groups of `width`, or of the width that suits the group's shape best.
Packing pack_group(const Job& job, std::optional<unsigned> width);

/// Whether a kernel that could also run one work-item at a time is likely to be faster in vectors.
bool gains_from_lanes(Function& item, const LanePlan& plan);

} // namespace candor::lower
