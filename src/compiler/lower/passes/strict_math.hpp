#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Undoes -frounding-math and similar flags, since a device has one rounding mode and no exception flags.
void relax_strict_math(Module& module);

} // namespace candor::lower
