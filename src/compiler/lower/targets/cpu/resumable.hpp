// Barriers on a CPU. One thread runs a whole work-group, and takes each sub-group up to the next barrier in turn. For
// that, the code of a sub-group becomes a coroutine, with these invariants:
//
// - No call of a work-group barrier remains. Each has become a return, and a point at which to resume.
// - No value stays in a register or on the stack across a barrier. It is recomputed, or it is stored in the sub-group's
//   frame or in the group's state.
// - A value is in the state only if it is the same in all sub-groups, and all of them provably reach each barrier.
#pragma once

#include "compiler/lower/analysis/shape.hpp"

namespace candor::lower {

/// A function that returns at each work-group barrier, and can be called again to continue from there. It has three
/// more parameters than before: its frame, the group's state, and the point at which to resume. It returns the point at
/// which it stopped. The frame starts with a word for the caller, and then holds the private variables and the values
/// that are live across a barrier.
struct Resumable {
  static constexpr uint32_t finished = 0;
  static constexpr uint32_t start = 1; ///< The points after this one are the barriers.

  Function* function = nullptr;
  uint32_t barriers = 0;
  uint64_t frame_bytes = 0;

  /// If this is set, control flow is uniform across the work-group, and uniform values cross barriers in the state.
  /// Each call must get the state as it was at the last barrier, and leaves it as it is at the next one.
  bool in_lockstep = false;
  uint64_t state_bytes = 0;
};

/// Replaces `function`, whose first parameter is the kernel's arguments. `shapes`, if given, tell how its parameters
/// differ between the sub-groups of a work-group.
Resumable make_resumable(Function& function, ArrayRef<Shape> shapes = {});

} // namespace candor::lower
