#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

/// Rewrites addresses, variables and constants in terms of bytes, so that a change of the module's data layout moves
/// nothing: the host's layout holds on every device.
void pin_layout(Module& module);

} // namespace candor::lower
