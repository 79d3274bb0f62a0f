// Barriers on a CPU. One thread runs a whole work-group: it takes each sub-group up to the next barrier in turn.
#pragma once

#include "compiler/lower/cpu/shape.hpp"

namespace candor::lower {

/// A function that returns at each work-group barrier, and can be called again to go on from there.
/// It has three more parameters than before: its frame, the group's state, and the point to start from. It returns the
/// point where it stopped. The frame holds its private variables and the values that cross a barrier, after a word for
/// the caller.
struct Resumable {
  static constexpr uint32_t finished = 0;
  static constexpr uint32_t start = 1; ///< the points after it are the barriers

  Function* function = nullptr;
  uint32_t barriers = 0;
  uint64_t frame_bytes = 0;

  /// All sub-groups are known to stop at the same points. Then the values that they have in common cross in the state.
  /// Each call needs that as it was at the barrier, and leaves it as it will be at the next.
  bool in_lockstep = false;
  uint64_t state_bytes = 0;
};

/// Replaces `function`, whose first parameter is the kernel's arguments. `shapes`, if given, tell how its parameters
/// differ between the sub-groups of a work-group.
Resumable make_resumable(Function& function, ArrayRef<Shape> shapes = {});

} // namespace candor::lower
