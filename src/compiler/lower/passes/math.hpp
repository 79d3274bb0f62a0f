// The functions of libm in kernels. At first a kernel's math consists of LLVM's intrinsics, which LLVM can fold. Later,
// each function without an instruction of its own becomes a call under libm's name, and each target supplies code for
// those calls. As in C23, libm includes `rsqrt`.
#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// Returns whether `function` is the declaration of a libm function that every target supplies.
bool is_math_function(const Function& function);

/// Returns whether an instruction calls an intrinsic that stands for such a function.
bool is_library_intrinsic(const Instruction& instruction);

/// Returns whether an instruction calls a math function, in either form, that is not an instruction on every target.
bool needs_math_library(const Instruction& instruction);

/// Turns calls of libm into intrinsics where LLVM has them. The other calls lose their effect on `errno`.
void math_to_intrinsics(Module& module);

/// Turns the intrinsics that need a library into calls of libm.
void math_to_calls(Module& module);

/// Gives the operations of `sycl::native` the flag `afn`, which -ffast-math gives to all. It must run before inlining.
void mark_approximations(Module& module);

/// Computes each call of `name`, which is `rsqrt` or `rsqrtf`, as a square root and a division.
void expand_rsqrt_as_division(Module& module, StringRef name);

/// Calls the form of a libm function that suits the type of the first argument.
Value* call_math(IRBuilder<>& builder, StringRef stem, ArrayRef<Value*> arguments);

/// Returns libm's name for the `double` form of a math function: `sin` for `sinf`.
StringRef math_stem(const Function& function);

} // namespace candor::lower
