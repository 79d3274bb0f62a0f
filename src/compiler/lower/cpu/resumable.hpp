// Barriers on a CPU. One thread runs a whole work-group: it takes each sub-group up to the next barrier in turn.
#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

/// A function that returns at each work-group barrier, and can be called again to go on from there.
/// It has two more parameters than before: its frame, and the point to start from. It returns the point where it
/// stopped. The frame holds its private variables and the values that cross a barrier, after a word for the caller.
struct Resumable {
  static constexpr uint32_t finished = 0;
  static constexpr uint32_t start = 1; ///< the points after it are the barriers

  Function* function = nullptr;
  uint32_t barriers = 0;
  uint64_t frame_bytes = 0;
};

/// Replaces `function`, whose first parameter is the kernel's arguments.
Resumable make_resumable(Function& function);

} // namespace candor::lower
