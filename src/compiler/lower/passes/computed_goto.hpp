#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Replaces the address of each label by a number, and each `goto *` by a switch. A function that takes the address of
/// a label cannot be inlined or vectorised, and no GPU has an indirect branch.
void remove_computed_gotos(Module& module);

} // namespace candor::lower
