#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Replaces the built-ins of partial groups by those of whole sub-groups. A sub-group is one vector, so its shuffles
/// and ballots already work under any mask.
void expand_partial_groups(Module& module);

} // namespace candor::lower
