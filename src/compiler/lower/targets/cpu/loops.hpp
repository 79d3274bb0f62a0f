// Builds the function that the CPU adapter calls. It loops over one thread's share of the launch.
#pragma once

#include "compiler/lower/targets/cpu/item.hpp"
#include "compiler/lower/targets/cpu/resumable.hpp"

namespace candor::lower {

/// Up to this many barriers, each phase between two of them gets its own loop over the sub-groups. With more, all
/// phases share one loop that calls the kernel's code, so that the time of lowering stays in proportion to the kernel's
/// size.
inline constexpr uint32_t max_separate_phases = 64;

/// Adds the loops of a range kernel or a single task. `vectorized`, if it has a function, runs several work-items of a
/// row at once, and `item` runs the rest. `independent` says that no work-item writes memory that another one uses.
void add_range_loops(Job& job, const Resumable& item, const Resumable& vectorized, Packing packing, bool independent);

/// Adds the loops of an nd_range kernel. `body` runs one sub-group, or one work-item if the packing has one lane.
void add_group_loops(Job& job, const Resumable& body, Packing packing, uint64_t scratch_bytes);

} // namespace candor::lower
