#include "compiler/lower/targets/cpu/partial_groups.hpp"

namespace candor::lower {

void expand_partial_groups(Module& module) {
  for (CallInst* call : all_of_type<CallInst>(module)) {
    const std::optional<Builtin> builtin = builtin_of(*call);
    IRBuilder<> builder(call);
    if (builtin == Builtin::partial_barrier) {
      call_builtin(builder, Builtin::sub_group_barrier);
      call->eraseFromParent();
    } else if (builtin == Builtin::partial_shuffle) {
      replace(*call, call_builtin(builder, Builtin::shuffle,
                                  {call->getArgOperand(0), call->getArgOperand(1), /*divergent=*/builder.getTrue()}));
    } else if (builtin == Builtin::partial_ballot) {
      Value* votes = call_builtin(builder, Builtin::ballot, call->getArgOperand(0));
      replace(*call, builder.CreateAnd(votes, call->getArgOperand(1)));
    } else if (builtin == Builtin::active_lanes) {
      replace(*call, call_builtin(builder, Builtin::ballot, builder.getTrue()));
    }
  }
}

} // namespace candor::lower
