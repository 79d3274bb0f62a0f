// The item function is the kernel as a function of one work-item, with its ids as parameters.
#pragma once

#include "compiler/lower/targets/cpu/callees.hpp"

namespace candor::lower {

/// The positions of the item function's parameters. An id has one parameter for each axis.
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

/// Describes how the work-items of a group are packed into the lanes of vectors.
struct Packing {
  unsigned width = 1;
  unsigned row_axis = 0; ///< This is the fastest axis that has more than one work-item.
  bool in_rows = true;   ///< The work-items of a vector differ on that axis alone.
  bool partial = false;  ///< The last vector of a group may have inactive lanes.

  std::array<Shape, item_parameter::count> shapes() const;
};

/// Returns how the parameters of a vectorised work-item function differ between the sub-groups of a work-group.
SmallVector<Shape> shapes_in_group();

/// Turns `job.kernel` into the item function.
void make_item_function(Job& job);

/// Packs a work-group into vectors of `width` lanes, or without a `width`, of the width that suits its shape best.
Packing pack_group(const Job& job, std::optional<unsigned> width);

/// Returns whether a kernel that could also run one work-item at a time is likely to be faster in vectors.
bool gains_from_vectorizing(Function& item, const LanePlan& plan, Callees& callees);

/// Returns whether a function of one block clamps a value that is computed from the work-item's id.
bool clamps_id(Function& item, const Packing& packing);

} // namespace candor::lower
