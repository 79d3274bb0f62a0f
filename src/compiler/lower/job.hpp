// One kernel on its way through lowering.
#pragma once

#include "diagnostic/report.hpp"
#include "format/facts.hpp"
#include "format/protocol.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace candor::lower {

using namespace llvm;
using candor::format;

struct Job {
  LowerRequest request;
  KernelFacts facts;
  std::unique_ptr<Module> module;
  Function* kernel = nullptr; ///< `void (ptr arguments)`; see abi::LaunchHeader
  Lowered lowered;
  uint64_t local_variable_bytes = 0; ///< of group_local_memory
  uint32_t warp_size = 0;            ///< On a GPU, so many threads run in step. A sub-group may be a part of them.

  /// The number of work-items in a group, or the most that there can be.
  uint64_t group_size_bound() const;

  uint64_t argument_bytes() const;
};

/// Thrown by Candor's own steps, never through LLVM.
struct Failure {
  Report report;
};

/// The innermost line of the user's own code that leads to an instruction: "main.cpp:12, in `helper`".
std::string place_of(const Instruction& instruction);

/// Fails with `report`, adding the place of `culprit`.
[[noreturn]] void fail_at(const Instruction& culprit, Report report);

/// The direct calls of the function `name`, as a list that stays valid while they are replaced.
SmallVector<CallInst*> calls_of(Module& module, StringRef name);

/// The instructions of type `T` in a function, likewise.
template <class T> SmallVector<T*> all_of_type(Function& function) {
  SmallVector<T*> found;
  for (Instruction& instruction : instructions(function))
    if (auto* typed = dyn_cast<T>(&instruction)) found.push_back(typed);
  return found;
}

/// The same over a whole module.
template <class T> SmallVector<T*> all_of_type(Module& module) {
  SmallVector<T*> found;
  for (Function& function : module) found.append(all_of_type<T>(function));
  return found;
}

void replace(Instruction& old, Value* replacement);

/// The name of the function that an instruction calls; empty if it is no direct call.
StringRef callee_of(const Instruction& instruction);

/// Where in the closure a load reads, if that is known.
std::optional<uint64_t> closure_offset_of(const Job& job, const LoadInst& load);

/// An argument that the headers pass as a literal.
uint64_t literal_argument(const CallInst& call, unsigned index);

bool has_loops(const Function& function);

/// Gives the loop that `back` closes one of LLVM's `llvm.loop` properties.
void describe_loop(BranchInst& back, StringRef property, ArrayRef<Metadata*> values = {});

/// For a loop where unrolling would only make lowering slower.
void keep_as_written(BranchInst& back);

/// Moves the body of `old`, which is erased, into a new function with the same first parameters and more after them.
Function* extend(Function& old, Type* result, ArrayRef<Type*> more_parameters);

} // namespace candor::lower
