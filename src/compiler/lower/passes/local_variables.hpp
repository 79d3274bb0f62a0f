#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Places the variables of `group_local_memory` at the start of the group scratch.
void place_local_variables(Job& job);

} // namespace candor::lower
