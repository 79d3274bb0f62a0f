#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Gives accesses alias scopes, and marks loads from memory that nothing writes as invariant. It puts the footprints
/// that this relies on into `job.lowered`, and the runtime checks them before each launch.
void add_alias_scopes(Job& job);

} // namespace candor::lower
