#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Rewrites addresses, variables and constants in terms of bytes. Changing the module's data layout then moves nothing,
/// so the host's layout holds on every device.
void pin_layout(Module& module);

/// Replaces a variable by one with `initializer` in the address space `space`. Its users get a cast.
void move_to_space(GlobalVariable& variable, Constant* initializer, unsigned space);

/// Removes the calls that only inform the optimiser.
void drop_hints(Module& module);

} // namespace candor::lower
