// libm in kernels. While a kernel is optimised, its math is LLVM's intrinsics, which fold. Afterwards, whatever no
// processor has an instruction for is a call under libm's name, and each target finds its own code for those.
#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// Whether this is the declaration of a libm function that every target supplies.
bool is_math_function(const Function& function);

/// Calls of libm become intrinsics where LLVM has one. The others lose their effect on `errno`.
void math_to_intrinsics(Module& module);

/// The intrinsics that need a library become calls of libm.
void math_to_calls(Module& module);

/// Calls the form of a libm function that suits the type of the first argument.
Value* call_math(IRBuilder<>& builder, StringRef stem, ArrayRef<Value*> arguments);

/// libm's name for the `double` form of a math function: `sin` for `sinf`.
StringRef math_stem(const Function& function);

/// elementary.cpp. Replaces the calls of expf, logf and their kin by code without branches, which needs a fused
/// multiply-add. `exp2` is the target's instruction for that function, if it has one.
void inline_elementary_functions(Module& module, Intrinsic::ID exp2 = Intrinsic::not_intrinsic);

} // namespace candor::lower
