#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Returns whether all work-items of a group provably reach each barrier, because no branch before one depends on a
/// value in which they can differ.
bool all_reach_each_barrier(const Job& job);

} // namespace candor::lower
