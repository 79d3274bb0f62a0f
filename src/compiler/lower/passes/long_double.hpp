#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Computes in `double` what the source computes in `long double`. No GPU has x87's 80-bit type, but <random> uses it.
/// The CPU narrows it too, so that all devices agree.
void narrow_long_double(Job& job);

} // namespace candor::lower
