#include "compiler/lower/serial_groups.hpp"

#include "compiler/lower/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

constexpr unsigned axes = 3;

/// Calls `rewrite` for each call of a built-in, with the name that follows `__candor_`.
void for_each_builtin(Function& function, function_ref<void(StringRef name, CallInst&, IRBuilder<>&)> rewrite) {
  for (CallInst* call : all_of_type<CallInst>(function))
    if (StringRef name = callee_of(*call); name.consume_front("__candor_")) {
      IRBuilder<> builder(call);
      rewrite(name, *call, builder);
    }
}

Value* call_builtin(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> axis = {}) {
  FunctionType* type = FunctionType::get(result, SmallVector<Type*>(axis.size(), builder.getInt32Ty()), false);
  FunctionCallee builtin = builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type);
  declare_builtin(*cast<Function>(builtin.getCallee()));
  return builder.CreateCall(builtin, axis);
}

Value* query(IRBuilder<>& builder, StringRef name, unsigned axis) {
  return call_builtin(builder, name, builder.getInt64Ty(), builder.getInt32(axis));
}

bool is_barrier(StringRef name) { return name == "barrier" || name == "sub_group_barrier"; }

/// With no other work-item running, there is nobody to wait for, and no value to get but one's own.
void drop_communication(Function& function) {
  for_each_builtin(function, [](StringRef name, CallInst& call, IRBuilder<>& builder) {
    if (is_barrier(name)) call.eraseFromParent();
    if (name == "shuffle") replace(call, call.getArgOperand(0));
    if (name == "ballot") replace(call, builder.CreateZExt(call.getArgOperand(0), call.getType()));
  });
}

/// Puts a private variable in the place of a call that returns local memory of a literal size.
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
  for_each_builtin(function, [](StringRef name, CallInst& call, IRBuilder<>& builder) {
    if (name == "local_id" || name == "sub_group_id" || name == "sub_group_lane")
      replace(call, ConstantInt::get(call.getType(), 0));
    else if (name == "local_size")
      replace(call, builder.getInt64(1));
    else if (name == "group_id")
      replace(call, query(builder, "__candor_global_id", literal_argument(call, 0)));
    else if (name == "group_count")
      replace(call, query(builder, "__candor_global_size", literal_argument(call, 0)));
    else if (name == "group_scratch" || name == "local_variable")
      make_private(call);
  });
}

void rewrite_range_item(CallInst& marker) {
  make_group_of_one(*marker.getFunction());
  for_each_builtin(*marker.getFunction(), [&](StringRef name, CallInst& call, IRBuilder<>&) {
    if (name == "global_id") replace(call, marker.getArgOperand(literal_argument(call, 0)));
    if (name == "global_size") replace(call, marker.getArgOperand(axes + literal_argument(call, 0)));
  });
}

/// The id of the work-item's sub-group, or its lane.
Value* place_among_sub_groups(IRBuilder<>& builder, CallInst& marker, bool lane) {
  Value* linear = builder.getInt64(0);
  for (unsigned axis = axes; axis-- > 0;)
    linear = builder.CreateAdd(builder.CreateMul(linear, query(builder, "__candor_local_size", axis)),
                               marker.getArgOperand(axis));
  linear = builder.CreateTrunc(linear, builder.getInt32Ty());
  Value* size = call_builtin(builder, "__candor_sub_group_max_size", builder.getInt32Ty());
  return lane ? builder.CreateURem(linear, size) : builder.CreateUDiv(linear, size);
}

/// The work-items of `parallel_for_work_item` are the iterations of a loop, so none can wait for a later one. Every
/// group function has a barrier, and that is where the kernel stops.
void rewrite_work_item(CallInst& marker) {
  Value* has_others = marker.getArgOperand(axes);
  for_each_builtin(*marker.getFunction(), [&](StringRef name, CallInst& call, IRBuilder<>& builder) {
    if (is_barrier(name)) {
      add_stop(*SplitBlockAndInsertIfThen(has_others, call.getIterator(), /*Unreachable=*/true),
               {.what = "called a group function inside parallel_for_work_item"});
    } else if (name == "local_id") {
      replace(call, marker.getArgOperand(literal_argument(call, 0)));
    } else if (name == "global_id") {
      const unsigned axis = literal_argument(call, 0);
      Value* first =
          builder.CreateMul(query(builder, "__candor_group_id", axis), query(builder, "__candor_local_size", axis));
      replace(call, builder.CreateAdd(first, marker.getArgOperand(axis)));
    } else if (name == "sub_group_id" || name == "sub_group_lane") {
      replace(call, place_among_sub_groups(builder, marker, name == "sub_group_lane"));
    }
  });
}

} // namespace

SerialGroups::SerialGroups(Job& job) : job_(job) {
  const SmallVector<CallInst*> markers = calls_of(*job.module, "__candor_enter_work_group");
  hierarchical_ = !markers.empty();
  for (CallInst* marker : markers) marker->eraseFromParent();
  for (CallInst* call : calls_of(*job.module, "__candor_is_hierarchical"))
    replace(*call, ConstantInt::getBool(call->getContext(), hierarchical_));
}

void SerialGroups::rewrite_work_item_functions(function_ref<void(Function&)> inline_callees) const {
  constexpr std::pair<StringLiteral, void (*)(CallInst&)> kinds[] = {{"__candor_enter_range_item", rewrite_range_item},
                                                                     {"__candor_enter_work_item", rewrite_work_item}};
  for (const auto& [name, rewrite] : kinds) {
    for (CallInst* marker : calls_of(*job_.module, name)) {
      inline_callees(*marker->getFunction());
      rewrite(*marker);
    }
    for (CallInst* marker : calls_of(*job_.module, name)) marker->eraseFromParent();
  }
}

void SerialGroups::rewrite_kernel() const {
  if (job_.facts.kind != KernelKind::nd_range) make_group_of_one(*job_.kernel);
  if (hierarchical_) drop_communication(*job_.kernel);
}

} // namespace candor::lower
