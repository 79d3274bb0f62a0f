#pragma once

#include "compiler/lower/checks/checker.hpp"

namespace candor::lower {

/// Adds checks for barriers that only a part of a group reaches. Where one thread runs the group, it also adds checks
/// for races on local memory, and for reads of local memory that was never written.
void check_groups(Checker& checker, ArrayRef<Access> accesses, bool barriers_are_sound);

} // namespace candor::lower
