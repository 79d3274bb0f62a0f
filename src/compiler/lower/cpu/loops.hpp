// The function that the CPU adapter calls: loops over its share of the launch, around the code of the work-items.
#pragma once

#include "compiler/lower/cpu/item.hpp"
#include "compiler/lower/cpu/resumable.hpp"

namespace candor::lower {

/// For a range or a single task. `lanes`, if there is one, runs `width` work-items of a row; `item` runs the rest.
/// `independent` tells LLVM's loop vectoriser that the work-items share no memory that one of them writes.
void add_range_loops(Job& job, const Resumable& item, const Resumable& lanes, unsigned width, bool independent);

/// For an nd_range. `body` runs one sub-group, or one work-item if the packing has one lane.
void add_group_loops(Job& job, const Resumable& body, Packing packing, uint64_t scratch_bytes);

} // namespace candor::lower
