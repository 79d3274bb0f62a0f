// Expands the built-ins behind `joint_matrix`. The headers distribute a matrix to suit the kernel's matrix unit
// (sycl/detail/matrix_distribution.hpp), so what is left for a target is one instruction for each tile.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Tells the kernel which matrix unit it has. This comes before inlining, so the code for other units is soon gone.
void choose_matrix_unit(Job& job);

/// Replaces the products and the loads of tiles in the flattened kernel by the target's instructions.
void expand_matrix_instructions(Job& job);

/// Decides whether each matrix in memory is aligned, as far as the variant shows that. A test remains for the others.
void expand_alignment_tests(Job& job);

} // namespace candor::lower
