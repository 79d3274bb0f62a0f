#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Expands arithmetic on Clang's `__bf16` for a target that lacks it. A value is stored in 16 bits, and computed with
/// as a float. This has to run again after LLVM has narrowed such arithmetic.
void expand_bfloat_arithmetic(Module& module);

} // namespace candor::lower
