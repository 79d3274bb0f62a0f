#pragma once

#include "compiler/lower/checks/checker.hpp"

namespace candor::lower {

/// Adds checks for barriers that only a part of a group reaches. It may replace the barriers, so it comes last.
void check_barriers(Checker& checker);

} // namespace candor::lower
