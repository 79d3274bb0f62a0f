#include "compiler/lower/passes/local_variables.hpp"

#include "format/launch_abi.hpp"

namespace candor::lower {
namespace {

Value* scratch_at(IRBuilder<>& builder, Value* bytes, uint64_t offset) {
  return builder.CreateInBoundsPtrAdd(call_builtin(builder, Builtin::group_scratch, bytes), builder.getInt64(offset));
}

/// Only a CPU has this memory. Like its scratch, it does not count towards the device's limit.
void place_group_result(Job& job) {
  uint64_t bytes = 0;
  for (CallInst* result : calls_of(*job.module, Builtin::group_result)) {
    IRBuilder<> builder(result);
    bytes = std::max(bytes, literal_argument(*result, 0));
    replace(*result, scratch_at(builder, builder.getInt64(0), job.local_variable_bytes));
  }
  job.local_variable_bytes += alignTo(bytes, abi::local_alignment);
}

} // namespace

void place_local_variables(Job& job) {
  Module& module = *job.module;
  const SmallVector<CallInst*> scratches = calls_of(module, Builtin::group_scratch);
  for (CallInst* variable : calls_of(module, Builtin::local_variable)) {
    IRBuilder<> builder(variable);
    // An array gets the alignment of a local accessor, which wide loads need.
    const uint64_t bytes = literal_argument(*variable, 0);
    const uint64_t offset =
        alignTo(job.local_variable_bytes, std::max<uint64_t>(literal_argument(*variable, 1), bytes >= 64 ? 16 : 1));
    job.local_variable_bytes = offset + bytes;
    replace(*variable, scratch_at(builder, builder.getInt64(0), offset));
  }
  job.local_variable_bytes = alignTo(job.local_variable_bytes, abi::local_alignment);
  job.lowered.static_local_bytes = job.local_variable_bytes;
  place_group_result(job);
  if (job.local_variable_bytes == 0) return;
  for (CallInst* scratch : scratches) {
    IRBuilder<> builder(scratch);
    replace(*scratch, scratch_at(builder, scratch->getArgOperand(0), job.local_variable_bytes));
  }
}

} // namespace candor::lower
