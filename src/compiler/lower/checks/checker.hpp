// What the checks of one kernel share: the runtime's record, and the way to report.
#pragma once

#include "compiler/lower/checks/origins.hpp"
#include "format/check_abi.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

/// The builder stays before the instruction that is being checked.
class Checker : public IRBuilder<> {
public:
  explicit Checker(Job& job);

  bool wants(abi::Check check) const { return (job.request.variant.checks & check) != 0; }

  /// A field of the abi::CheckRecord, or of what follows it, which no work-item writes.
  Value* field(Type* type, size_t offset);

  Value* builtin(StringRef name, Type* result, ArrayRef<Value*> arguments = {});
  Value* local_memory() { return builtin("__candor_local_memory", getPtrTy()); }

  /// A function of device_library/checks.cpp.
  CallInst* call(StringRef name, Type* result, ArrayRef<Value*> arguments);

  /// Emits `body` in a branch of its own.
  void when(Value* condition, function_ref<void()> body);

  uint32_t add_site(CheckSite site);

  /// Reports a finding if `failed`. For a rank before `race`, the work-item then ends.
  void report_if(Value* failed, abi::Rank rank, uint32_t site, uint32_t capture, Value* first, Value* second);

  Job& job;
  Value* record;
  Instruction* start; ///< comes before all of the kernel's own code, and after the loads of fields

private:
  FunctionCallee declare(StringRef name, Type* result, ArrayRef<Value*> arguments);
  void guard(Value* failed, ArrayRef<Value*> report);

  /// A work-item that misses its barriers spoils its group's results anyway, so its neighbours may end with it.
  bool uses_guards_;
};

/// One instruction's use of memory.
struct Access {
  Instruction* instruction;
  Value* pointer;
  Value* bytes;
  bool reads;
  bool writes;
};

/// accesses.cpp. Keeps a work-item from an access out of bounds, and marks its footprint.
void check_bounds(Checker& checker, const Access& access, ArrayRef<Origin> own);

/// groups.cpp. Finds barriers that only a part of a group reaches and, on a CPU, misuse of local memory.
void check_groups(Checker& checker, ArrayRef<Access> accesses, bool barriers_are_sound);

/// convergence.cpp. Whether the way to each barrier depends on nothing in which work-items can differ.
bool all_reach_each_barrier(const Job& job);

} // namespace candor::lower
