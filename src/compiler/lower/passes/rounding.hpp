#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Decides which products are fused and which math is folded, so that every work-item and every variant of a kernel
/// rounds in the same places. It runs before any pass that uses the variant or copies the code for several work-items,
/// and all later passes keep each floating-point value exactly.
void decide_rounding(Job& job);

} // namespace candor::lower
