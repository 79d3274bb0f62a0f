// Conversions between integers and floating-point numbers, written out in plain instructions.
#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// Replaces the scalar conversions between floating-point numbers and integers of more than 64 bits.
void expand_wide_conversions(Module& module);

/// Returns the value of `integer` that is nearest to the whole part of `real`, or 0 for a NaN.
Value* convert_with_saturation(IRBuilder<>& builder, Value* real, Type* integer, bool is_signed);

/// Returns a float that rounds to a 16-bit format as the operand of `conversion` would.
Value* to_float_for_rounding(IRBuilder<>& builder, CastInst& conversion);

} // namespace candor::lower
