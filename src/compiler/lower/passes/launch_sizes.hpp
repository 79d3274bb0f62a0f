#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Replaces the sizes of the launch by constants or by loads from its header, and tells LLVM the ranges of the ids.
void expand_launch_sizes(Job& job);

} // namespace candor::lower
