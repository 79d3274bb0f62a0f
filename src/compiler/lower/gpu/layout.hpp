#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

/// Rewrites addresses, variables and constants in terms of bytes, so that a change of the module's data layout moves
/// nothing: the host's layout holds on every device.
void pin_layout(Module& module);

/// Puts `initializer` in the place of a variable, in an address space of the target's. Its users get a cast.
void move_to_space(GlobalVariable& variable, Constant* initializer, unsigned space);

/// Removes the calls that only inform the optimiser.
void drop_hints(Module& module);

} // namespace candor::lower
