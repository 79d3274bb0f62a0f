// Derives the footprints that format/footprint.hpp describes.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Returns the footprint of each accessor that the kernel uses, and of each captured pointer whose accesses all have
/// bounds. An index that comes from memory has none, unless a comparison or a mask limits it.
Footprints find_footprints(const Job& job);

} // namespace candor::lower
