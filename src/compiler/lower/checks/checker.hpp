// What the checks of one kernel share: the runtime's record, and the way to report.
#pragma once

#include "compiler/lower/ir/origins.hpp"
#include "format/check_abi.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ValueHandle.h>

namespace candor::lower {

/// An IR builder for checks. Between two checks, it stays before the instruction that is being checked.
class Checker : public IRBuilder<> {
public:
  explicit Checker(Job& job);

  bool wants(abi::Check check) const { return (job.request.variant.checks & check) != 0; }

  /// Loads a field of the abi::CheckRecord, or of the data that follows it. No work-item may write that field.
  Value* field(Type* type, size_t offset);

  /// Does the same for a capture's abi::CheckRegion.
  Value* region_field(uint32_t capture, Type* type, size_t offset) {
    return field(type, sizeof(abi::CheckRecord) + capture * sizeof(abi::CheckRegion) + offset);
  }

  Value* local_memory() { return call_builtin(*this, Builtin::local_memory); }
  Value* local_bytes() { return field(getInt64Ty(), offsetof(abi::CheckRecord, local_bytes)); }

  /// Emits abi::padded_local_bytes.
  Value* padded_local_bytes() { return CreateAnd(CreateAdd(local_bytes(), getInt64(15)), ~uint64_t{15}); }

  /// Emits the linear form of one of the ids, given the built-in that has its sizes.
  Value* linear_id(Builtin id, Builtin size);

  /// Emits the number of work-group barriers that the work-item has passed, in 32 bits.
  Value* barriers_passed();

  /// Calls a function of device_library/checks.cpp.
  CallInst* call(StringRef name, Type* result, ArrayRef<Value*> arguments);

  /// Emits `body` in a branch that runs if `condition` holds.
  void when(Value* condition, function_ref<void()> body);

  uint32_t add_site(CheckSite site);

  /// Reports a finding if `failed`, and lets the work-item go on.
  void report_if(Value* failed, uint32_t site, Value* first, Value* second);

  /// Reports a finding if `failed`, and then ends the work-item if it can. Where it goes on, it skips `culprit`, whose
  /// result is then zero. `culprit` is null, or the instruction that the builder stands before.
  void stop_if(Value* failed, Instruction* culprit, uint32_t site, Value* first, Value* second);

  Job& job;
  Value* record;
  /// This instruction comes after the loads of fields, and before all of the kernel's own code.
  Instruction* start;

private:
  FunctionCallee declare(StringRef name, Type* result, ArrayRef<Value*> arguments);
  SmallVector<Value*> report_arguments(uint32_t site, Value* first, Value* second);
  CallInst* report(uint32_t site, Value* first, Value* second);
  void guard(Value* failed, ArrayRef<Value*> report);
  void skip_if(Value* failed, Instruction& culprit, uint32_t site, Value* first, Value* second);

  const bool can_end_; ///< A work-item may end before the others of its group.
  const bool goes_on_; ///< A work-item goes on after a finding.
  /// If this is set, a finding ends all work-items of a vector. A work-item that misses its barriers spoils the results
  /// of its group anyway.
  const bool uses_guards_;
  AllocaInst* passed_ = nullptr;
};

/// One instruction's use of memory.
struct Access {
  Instruction* instruction;
  // These two follow a value that a skipped instruction has given to a phi.
  WeakTrackingVH pointer;
  WeakTrackingVH bytes;
  Align alignment;
  bool reads;
  bool writes;
  SmallVector<Origin, 2> origins;
};

} // namespace candor::lower
