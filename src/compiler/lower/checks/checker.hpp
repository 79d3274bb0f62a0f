// What the checks of one kernel share: the runtime's record, and the way to report.
#pragma once

#include "compiler/lower/ir/origins.hpp"
#include "format/check_abi.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// An IR builder for checks. Between two checks, it stays before the instruction that is being checked.
class Checker : public IRBuilder<> {
public:
  explicit Checker(Job& job);

  bool wants(abi::Check check) const { return (job.request.variant.checks & check) != 0; }

  /// Loads a field of the abi::CheckRecord, or of the data that follows it. No work-item may write that field.
  Value* field(Type* type, size_t offset);

  Value* local_memory() { return call_builtin(*this, Builtin::local_memory); }

  /// Calls a function of device_library/checks.cpp.
  CallInst* call(StringRef name, Type* result, ArrayRef<Value*> arguments);

  /// Emits `body` in a branch that runs if `condition` holds.
  void when(Value* condition, function_ref<void()> body);

  uint32_t add_site(CheckSite site);

  /// Reports a finding if `failed`. For a rank before `race`, the work-item then ends.
  void report_if(Value* failed, abi::Rank rank, uint32_t site, uint32_t capture, Value* first, Value* second);

  Job& job;
  Value* record;
  /// This instruction comes after the loads of fields, and before all of the kernel's own code.
  Instruction* start;

private:
  FunctionCallee declare(StringRef name, Type* result, ArrayRef<Value*> arguments);
  void guard(Value* failed, ArrayRef<Value*> report);

  /// If this is set, a finding ends all work-items of a vector. A work-item that misses its barriers spoils the results
  /// of its group anyway.
  bool uses_guards_;
};

/// Returns whether `name` is that of a function of device_library/checks.cpp.
inline bool is_check_function(StringRef name) { return name.starts_with("candor_check_"); }

/// One instruction's use of memory.
struct Access {
  Instruction* instruction;
  Value* pointer;
  Value* bytes;
  bool reads;
  bool writes;
};

} // namespace candor::lower
