#pragma once

#include "compiler/lower/checks/checker.hpp"

namespace candor::lower {

/// Adds a check that keeps an access within its bounds, and marks the bytes that it touches. `own` is the result of
/// `own_memory`.
void check_bounds(Checker& checker, const Access& access, ArrayRef<Origin> own);

} // namespace candor::lower
