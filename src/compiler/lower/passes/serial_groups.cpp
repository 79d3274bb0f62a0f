#include "compiler/lower/passes/serial_groups.hpp"

#include "compiler/lower/passes/traps.hpp"
#include "compiler/lower/passes/work_item_loops.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

constexpr unsigned axes = 3;

/// Calls `rewrite` for each call of a built-in in a function.
void for_each_builtin(Function& function, function_ref<void(Builtin, CallInst&, IRBuilder<>&)> rewrite) {
  for (CallInst* call : all_of_type<CallInst>(function))
    if (const std::optional<Builtin> builtin = builtin_of(*call)) {
      IRBuilder<> builder(call);
      rewrite(*builtin, *call, builder);
    }
}

/// Removes communication from a function that runs alone. It has no work-item to wait for, and no value to read but its
/// own.
void drop_communication(Function& function) {
  for_each_builtin(function, [](Builtin builtin, CallInst& call, IRBuilder<>& builder) {
    if (info_of(builtin).is_barrier()) call.eraseFromParent();
    if (builtin == Builtin::shuffle || builtin == Builtin::partial_shuffle) replace(call, call.getArgOperand(0));
    if (builtin == Builtin::ballot || builtin == Builtin::partial_ballot)
      replace(call, builder.CreateZExt(call.getArgOperand(0), call.getType()));
    if (builtin == Builtin::active_lanes) replace(call, builder.getInt64(1));
  });
}

/// Replaces a call that returns local memory of a literal size by a private variable.
void make_private(CallInst& call) {
  BasicBlock& entry = call.getFunction()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  const uint64_t bytes = literal_argument(call, 0);
  AllocaInst* variable = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes));
  variable->setAlignment(commonAlignment(Align(abi::local_alignment), bytes));
  replace(call, variable);
}

/// Makes the work-item a work-group of its own, whose id is the work-item's global id.
void make_group_of_one(Function& function) {
  drop_communication(function);
  for_each_builtin(function, [](Builtin builtin, CallInst& call, IRBuilder<>& builder) {
    switch (builtin) {
    case Builtin::local_id:
    case Builtin::sub_group_id:
    case Builtin::sub_group_lane: return replace(call, ConstantInt::get(call.getType(), 0));
    case Builtin::local_size: return replace(call, builder.getInt64(1));
    case Builtin::group_id: return replace(call, call_on_axis(builder, Builtin::global_id, literal_argument(call, 0)));
    case Builtin::group_count:
      return replace(call, call_on_axis(builder, Builtin::global_size, literal_argument(call, 0)));
    case Builtin::group_scratch:
    case Builtin::group_result:
    case Builtin::local_variable: return make_private(call);
    default: return;
    }
  });
}

void rewrite_range_item(CallInst& marker) {
  make_group_of_one(*marker.getFunction());
  for_each_builtin(*marker.getFunction(), [&](Builtin builtin, CallInst& call, IRBuilder<>&) {
    if (builtin == Builtin::global_id) replace(call, marker.getArgOperand(literal_argument(call, 0)));
    if (builtin == Builtin::global_size) replace(call, marker.getArgOperand(axes + literal_argument(call, 0)));
  });
}

/// Emits the work-item's lane if `lane` is true, and otherwise the id of its sub-group.
Value* place_among_sub_groups(IRBuilder<>& builder, CallInst& marker, uint32_t sub_group_size, bool lane) {
  Value* linear = builder.getInt64(0);
  for (unsigned axis = axes; axis-- > 0;)
    linear = builder.CreateAdd(builder.CreateMul(linear, call_on_axis(builder, Builtin::local_size, axis)),
                               marker.getArgOperand(axis));
  linear = builder.CreateTrunc(linear, builder.getInt32Ty());
  Value* size = builder.getInt32(sub_group_size);
  return lane ? builder.CreateURem(linear, size) : builder.CreateUDiv(linear, size);
}

/// Rewrites a work-item of `parallel_for_work_item`. Such work-items are the iterations of a loop, so none can wait for
/// a later one. Every group function has a barrier, and that barrier becomes a trap.
void rewrite_work_item(CallInst& marker, uint32_t sub_group_size) {
  for (AllocaInst* variable : all_of_type<AllocaInst>(*marker.getFunction()))
    variable->setName(work_item_variable_prefix);
  Value* has_others = marker.getArgOperand(axes);
  for_each_builtin(*marker.getFunction(), [&](Builtin builtin, CallInst& call, IRBuilder<>& builder) {
    if (info_of(builtin).is_barrier()) {
      add_trap(*SplitBlockAndInsertIfThen(has_others, call.getIterator(), /*Unreachable=*/true),
               {.what = "called a group function inside parallel_for_work_item"});
    } else if (builtin == Builtin::local_id) {
      replace(call, marker.getArgOperand(literal_argument(call, 0)));
    } else if (builtin == Builtin::global_id) {
      const unsigned axis = literal_argument(call, 0);
      Value* first = builder.CreateMul(call_on_axis(builder, Builtin::group_id, axis),
                                       call_on_axis(builder, Builtin::local_size, axis));
      replace(call, builder.CreateAdd(first, marker.getArgOperand(axis)));
    } else if (builtin == Builtin::sub_group_id || builtin == Builtin::sub_group_lane) {
      replace(call, place_among_sub_groups(builder, marker, sub_group_size, builtin == Builtin::sub_group_lane));
    }
  });
}

} // namespace

SerialGroups::SerialGroups(Job& job) : job_(job) {
  const SmallVector<CallInst*> markers = calls_of(*job.module, Builtin::enter_work_group);
  job.leader_only |= !markers.empty();
  for (CallInst* marker : markers) marker->eraseFromParent();
  for (CallInst* call : calls_of(*job.module, Builtin::is_hierarchical))
    replace(*call, ConstantInt::getBool(call->getContext(), job.leader_only));
}

void SerialGroups::rewrite_work_item_functions(function_ref<void(Function&)> inline_callees) const {
  const auto rewrite_all = [&](Builtin builtin, function_ref<void(CallInst&)> rewrite) {
    for (CallInst* marker : calls_of(*job_.module, builtin)) {
      inline_callees(*marker->getFunction());
      rewrite(*marker);
    }
    for (CallInst* marker : calls_of(*job_.module, builtin)) marker->eraseFromParent();
  };
  rewrite_all(Builtin::enter_range_item, rewrite_range_item);
  rewrite_all(Builtin::enter_work_item,
              [&](CallInst& marker) { rewrite_work_item(marker, job_.lowered.sub_group_size); });
}

void SerialGroups::rewrite_kernel() const {
  if (job_.facts.kind != KernelKind::nd_range) make_group_of_one(*job_.kernel);
  if (job_.leader_only) drop_communication(*job_.kernel);
}

} // namespace candor::lower
