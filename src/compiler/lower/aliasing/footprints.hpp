#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

/// Returns the address of a load, a store or an atomic operation, or the target of a copy or a fill. Otherwise null.
Value* accessed_address(Instruction& instruction);

/// Returns the footprint of each accessor that the kernel uses, and of each captured pointer whose accesses all have
/// bounds. An index that comes from memory has none, unless a comparison or a mask limits it.
Footprints find_footprints(const Job& job);

} // namespace candor::lower
