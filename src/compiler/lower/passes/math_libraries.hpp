// Replaces calls of libm by the functions of Candor's own bitcode libraries.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Wraps the calls for which libclc or an OpenCL driver gets some arguments wrong.
void apply_math_corrections(Module& module);

/// Replaces the exponentials and logarithms of floats by code without branches, which needs a fused multiply-add.
/// `exp2` is the target's instruction for that function, if it has one.
void inline_elementary_functions(Module& module, Intrinsic::ID exp2 = Intrinsic::not_intrinsic);

} // namespace candor::lower
