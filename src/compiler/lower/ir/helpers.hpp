// Small helpers for reading and rewriting LLVM's IR.
#pragma once

#include "compiler/lower/ir/failure.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace candor::lower {

using namespace llvm;

/// Returns the instructions of type `T` in a function, as a list that stays valid while they are replaced.
template <class T> SmallVector<T*> all_of_type(Function& function) {
  SmallVector<T*> found;
  for (Instruction& instruction : instructions(function))
    if (auto* typed = dyn_cast<T>(&instruction)) found.push_back(typed);
  return found;
}

/// Does the same for a whole module.
template <class T> SmallVector<T*> all_of_type(Module& module) {
  SmallVector<T*> found;
  for (Function& function : module) found.append(all_of_type<T>(function));
  return found;
}

/// Returns the direct calls of the function `name`, as a list that stays valid while they are replaced.
SmallVector<CallInst*> calls_of(Module& module, StringRef name);

/// Returns the name of the function that an instruction calls, or an empty string if it is no direct call.
StringRef callee_of(const Instruction& instruction);

/// Returns whether an instruction calls a placeholder. That is a function `candor.NAME` without a body, which one pass
/// inserts and a later pass expands.
inline bool is_placeholder(const Instruction& instruction) { return callee_of(instruction).starts_with("candor."); }

/// Gives the uses of `old` to `replacement`, and erases `old`.
void replace(Instruction& old, Value* replacement);

/// Returns an argument that the headers pass as a literal. Throws a Failure if it is not a constant.
uint64_t literal_argument(const CallInst& call, unsigned index);

/// Returns the address of a load, a store or an atomic operation, or the destination of a copy or a fill. Returns null
/// for any other instruction.
Value* accessed_address(Instruction& instruction);

/// Emits a load from `offset` bytes after `base`.
LoadInst* load_at(IRBuilderBase& builder, Type* type, Value* base, uint64_t offset);

bool has_loops(const Function& function);

/// Gives the loop that the branch `back` closes one of LLVM's `llvm.loop` properties.
void add_loop_property(BranchInst& back, StringRef property, ArrayRef<Metadata*> values = {});

/// Keeps LLVM from unrolling or vectorising the loop that `back` closes, where that would only make lowering slower.
void disable_loop_transforms(BranchInst& back);

/// Moves the body of `old` into a new function that has more parameters at the end, and erases `old`.
Function* append_parameters(Function& old, Type* result, ArrayRef<Type*> more_parameters);

} // namespace candor::lower
