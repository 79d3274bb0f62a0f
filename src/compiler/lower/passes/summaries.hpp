// Tells the runtime what a kernel's accesses depend on.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Fills in the footprints and the access model of `job.lowered`, as far as the variant has a use for them.
void summarize_accesses(Job& job);

} // namespace candor::lower
