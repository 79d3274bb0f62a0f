// Replaces calls of libm by the functions of Candor's own bitcode libraries.
#pragma once

#include "compiler/lower/ir/helpers.hpp"

namespace candor::lower {

/// Wraps the calls for which libclc or an OpenCL driver gets some arguments wrong.
void apply_math_corrections(Module& module);

/// Replaces calls by the functions of `library`, which is a build of device_library/elementary/. If that would add more
/// than `max_instructions`, a function with several calls stays out of line. For rare arguments the functions still
/// call libm, and those calls are marked as cold.
void use_elementary_functions(Module& module, StringRef library, unsigned max_instructions = UINT_MAX);

/// Returns whether a call is one of those.
inline bool is_math_fallback(const CallInst* call) {
  return call->hasFnAttr(Attribute::Cold) && call->getType()->isFloatingPointTy();
}

/// Replaces the operations on floats that have the flag `afn` by the approximations of `library`.
void use_approximations(Module& module, StringRef library);

} // namespace candor::lower
