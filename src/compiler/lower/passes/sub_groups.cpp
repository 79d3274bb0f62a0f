#include "compiler/lower/passes/sub_groups.hpp"

namespace candor::lower {

void expand_shifted_lanes(Job& job) {
  for (CallInst* call : calls_of(*job.module, Builtin::shifted_lane)) {
    IRBuilder<> builder(call);
    Value* own = call_builtin(builder, Builtin::sub_group_lane);
    Value* distance = call->getArgOperand(0);
    Value* other = literal_argument(*call, 1) ? builder.CreateSub(own, distance) : builder.CreateAdd(own, distance);
    Value* exists = builder.CreateICmpULT(other, builder.getInt32(job.lowered.sub_group_size));
    replace(*call, builder.CreateSelect(exists, other, own));
  }
}

void choose_sub_groups(Job& job) {
  job.lowered.sub_group_size = job.target->sub_group_size(job);
  if (!job.target->expands(Builtin::shifted_lane)) expand_shifted_lanes(job);
  for (CallInst* call : calls_of(*job.module, Builtin::sub_group_max_size))
    replace(*call, ConstantInt::get(call->getType(), job.lowered.sub_group_size));
  // Checked mode would report a race between sub-groups that rely on their order.
  const bool take_turns = job.target->runs_group_on_one_thread() && job.request.variant.checks == 0;
  for (CallInst* call : calls_of(*job.module, Builtin::sub_groups_take_turns))
    replace(*call, ConstantInt::getBool(call->getContext(), take_turns));
}

} // namespace candor::lower
