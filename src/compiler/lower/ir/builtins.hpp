// Finds and emits calls of the device built-ins of format/builtins.def.
#pragma once

#include "compiler/lower/ir/helpers.hpp"
#include "format/builtins.hpp"

namespace candor::lower {

/// Returns the built-in that an instruction calls directly, if it calls one.
inline std::optional<Builtin> builtin_of(const Instruction& instruction) {
  return builtin_named(callee_of(instruction));
}

/// Returns the description of that built-in, or null if the instruction calls none.
const BuiltinInfo* builtin_info_of(const Instruction& instruction);

/// Returns whether an instruction is the barrier of a work-group or of a sub-group.
bool is_barrier(const Instruction& instruction);

/// Returns the direct calls of a built-in, as a list that stays valid while they are replaced.
inline SmallVector<CallInst*> calls_of(Module& module, Builtin builtin) {
  return calls_of(module, info_of(builtin).symbol);
}

/// Tells LLVM what `declaration` does, from the columns of its built-in.
void set_builtin_attributes(Function& declaration, Builtin builtin);

/// Emits a call of a built-in, and declares the built-in if the module lacks it.
CallInst* call_builtin(IRBuilderBase& builder, Builtin builtin, ArrayRef<Value*> arguments = {});

/// Does the same for a built-in whose only parameter is an axis.
inline CallInst* call_on_axis(IRBuilderBase& builder, Builtin builtin, unsigned axis) {
  return call_builtin(builder, builtin, builder.getInt32(axis));
}

} // namespace candor::lower
