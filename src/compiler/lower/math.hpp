// libm in kernels. While a kernel is optimised, its math is LLVM's intrinsics, which fold. Afterwards, whatever no
// processor has an instruction for is a call under libm's name, and each target finds its own code for those.
#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

/// Whether this is the declaration of a libm function that every target supplies.
bool is_math_function(const Function& function);

/// Calls of libm become intrinsics where LLVM has one. The others lose their effect on `errno`.
void math_to_intrinsics(Module& module);

/// The intrinsics that need a library become calls of libm.
void math_to_calls(Module& module);

/// libm's name for the `double` form of a math function: `sin` for `sinf`.
StringRef math_stem(const Function& function);

} // namespace candor::lower
