// A guard is a check that ends all work-items of a vector if one of them fails it. The lanes then never diverge, and
// need no masks.
#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// The placeholder `candor.guard(value, bound, report, arguments...)` does nothing if value < bound. Otherwise it calls
/// `report(arguments...)` and returns from the kernel.
inline constexpr StringLiteral guard_name = "candor.guard";

/// Emits the branch of a guard, and leaves the builder on the path where the guard has passed.
void leave_if(IRBuilder<>& builder, Value* failed, function_ref<void()> report);

/// Emits the call of a guard's report. `operands` are those of the guard, for one work-item.
void call_report(IRBuilder<>& builder, ArrayRef<Value*> operands);

/// Expands the guards of code that runs one work-item at a time.
void expand_guards(Module& module);

} // namespace candor::lower
