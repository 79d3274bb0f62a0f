// A check that ends all work-items of a vector if one fails it. So the lanes never part, and need no masks.
#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// `guard(value, bound, report, arguments...)`: unless value < bound, calls `report(arguments...)` and returns.
inline constexpr StringLiteral guard_name = "__candor_guard";

/// Emits the branch of a guard, and leaves the builder on the path where it holds.
void leave_if(IRBuilder<>& builder, Value* failed, function_ref<void()> report);

/// The report's call. `operands` are those of the guard, for one work-item.
void call_report(IRBuilder<>& builder, ArrayRef<Value*> operands);

/// For code that runs one work-item at a time.
void expand_guards(Module& module);

} // namespace candor::lower
