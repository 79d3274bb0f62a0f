#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Chooses the size of the sub-groups, and answers the kernel's questions about that size and about the order in which
/// they run. The code of the other answers is then never inlined.
void choose_sub_groups(Job& job);

/// Replaces the built-in `shifted_lane` by arithmetic.
void expand_shifted_lanes(Job& job);

} // namespace candor::lower
