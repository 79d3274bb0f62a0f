#pragma once

#include "compiler/lower/checks/race_plan.hpp"

namespace candor::lower {

/// Makes the planned accesses update their shadow cells, and report a race that those show. Where one thread runs the
/// group, it also adds checks for reads of local memory that was never written.
void check_races(Checker& checker, const RacePlan& plan);

} // namespace candor::lower
