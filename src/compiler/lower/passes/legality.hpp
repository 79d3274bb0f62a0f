#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Throws a Failure with the user's line if the flattened kernel still contains something that the target cannot run.
void check_legality(Job& job);

/// Throws a Failure with the user's line if the kernel still calls a built-in that the target does not expand. This is
/// the last shared pass.
void check_remaining_builtins(Job& job);

} // namespace candor::lower
