// libm in kernels. At first a kernel's math is LLVM's intrinsics, which fold. Then whatever no processor has an
// instruction for becomes a call under libm's name, and each target finds its own code for those. As in C23, that
// includes `rsqrt`.
#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// Whether this is the declaration of a libm function that every target supplies.
bool is_math_function(const Function& function);

/// Whether this is the call of an intrinsic that stands for one of them.
bool is_library_intrinsic(const Instruction& instruction);

/// Calls of libm become intrinsics where LLVM has one. The others lose their effect on `errno`.
void math_to_intrinsics(Module& module);

/// The intrinsics that need a library become calls of libm.
void math_to_calls(Module& module);

/// Computes `rsqrt` as a root and a division.
void divide_for_inverse_roots(Module& module);

/// Calls the form of a libm function that suits the type of the first argument.
Value* call_math(IRBuilder<>& builder, StringRef stem, ArrayRef<Value*> arguments);

/// libm's name for the `double` form of a math function: `sin` for `sinf`.
StringRef math_stem(const Function& function);

/// math_libraries.cpp. Wraps the calls for which libclc or an OpenCL driver gets some arguments wrong.
void correct_math(Job& job);

/// math_libraries.cpp. Replaces the calls of expf, logf and their kin by code without branches, which needs a fused
/// multiply-add. `exp2` is the target's instruction for that function, if it has one.
void inline_elementary_functions(Module& module, Intrinsic::ID exp2 = Intrinsic::not_intrinsic);

} // namespace candor::lower
