#include "compiler/lower/passes/work_item_loops.hpp"

#include "compiler/lower/ir/geometry.hpp"
#include "compiler/lower/ir/origins.hpp"
#include "compiler/lower/passes/traps.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

/// The class `private_memory` has room for this many elements.
constexpr uint64_t private_memory_capacity = 1024;

uint64_t size_of(const AllocaInst& variable) {
  return variable.getAllocationSize(variable.getDataLayout()).value_or(TypeSize::getZero());
}

/// Returns the variable that a pointer is the start of, if that is one `private_memory`, and not a class, an array or a
/// union that starts with one.
AllocaInst* private_memory_at(Value* pointer) {
  auto* variable = dyn_cast<AllocaInst>(pointer);
  const auto* type = variable ? dyn_cast<StructType>(variable->getAllocatedType()) : nullptr;
  return type && type->hasName() && type->getName().starts_with("class.sycl::private_memory") ? variable : nullptr;
}

SmallVector<CallInst*> private_memory_calls(Module& module) {
  SmallVector<CallInst*> calls = calls_of(module, Builtin::private_count);
  calls.append(calls_of(module, Builtin::private_index));
  return calls;
}

/// Decides whether the loops can be shared out, and what then becomes of the work-group scope.
class Distribution {
public:
  explicit Distribution(Job& job) : job_(job), kernel_(*job.kernel) {}

  bool is_possible() { return find_scopes() && values_stay_in_scope() && sort_variables() && find_leaders_writes(); }

  void apply() {
    for (CallInst* call : all_of_type<CallInst>(kernel_)) make_query_the_leaders(*call);
    for (const SmallVector<Instruction*>& run : leaders_writes_) leave_to_leader(run);
    for (AllocaInst* variable : shared_) {
      for (User* user : to_vector(variable->users()))
        if (cast<Instruction>(user)->isLifetimeStartOrEnd()) cast<Instruction>(user)->eraseFromParent();
      IRBuilder<> builder(&*kernel_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      replace(*variable,
              call_builtin(builder, Builtin::local_variable,
                           {builder.getInt64(size_of(*variable)), builder.getInt64(variable->getAlign().value())}));
    }
  }

private:
  /// Finds the `begin_work_items` that each instruction comes after. Fails unless all ways to it agree.
  bool find_scopes() {
    DenseMap<const BasicBlock*, const Instruction*> at_start{{&kernel_.getEntryBlock(), nullptr}};
    for (SmallVector<const BasicBlock*> pending{&kernel_.getEntryBlock()}; !pending.empty();) {
      const BasicBlock* block = pending.pop_back_val();
      const Instruction* scope = at_start[block];
      for (const Instruction& instruction : *block) {
        const std::optional<Builtin> builtin = builtin_of(instruction);
        if (builtin == Builtin::begin_work_items && std::exchange(scope, &instruction)) return false;
        if (scope && is_trap_report(instruction) && !job_.target->allows_early_returns()) return false;
        if (scope) scopes_[&instruction] = scope;
        if (builtin == Builtin::end_work_items) scope = nullptr;
      }
      for (const BasicBlock* next : successors(block)) {
        if (isa<ReturnInst>(next->front())) continue; // A trap returns from anywhere.
        const auto [known, is_new] = at_start.try_emplace(next, scope);
        if (is_new) pending.push_back(next);
        if (known->second != scope) return false;
      }
    }
    return !scopes_.empty();
  }

  bool values_stay_in_scope() const {
    return all_of(scopes_, [&](const auto& entry) {
      return all_of(entry.first->users(),
                    [&](const User* user) { return scopes_.lookup(cast<Instruction>(user)) == entry.second; });
    });
  }

  /// Chooses the variables that move to local memory.
  bool sort_variables() {
    constexpr uint64_t max_copied_bytes = 256;
    // Every device has 32 KiB of local memory, but local accessors may need nearly all of it.
    const bool has_accessors = std::ranges::count(job_.facts.captures, Capture::Kind::local_accessor, &Capture::kind);
    const uint64_t max_shared_bytes = has_accessors ? 256 : 30 << 10;

    SmallPtrSet<const Value*, 8> written_by_items;
    for (Instruction& instruction : instructions(kernel_))
      if (Value* address = isa<LoadInst>(instruction) ? nullptr : accessed_address(instruction);
          address && scopes_.contains(&instruction))
        for (const Origin& origin : origins_of(job_, address)) written_by_items.insert(origin.variable);
    for (const CallInst* call : private_memory_calls(*job_.module))
      if (!private_memory_at(call->getArgOperand(0))) return false;

    uint64_t shared_bytes = 0;
    for (AllocaInst* variable : all_of_type<AllocaInst>(kernel_)) {
      if (variable->getName().starts_with(work_item_variable_prefix)) continue;
      const bool escapes =
          capturesAnything(PointerMayBeCaptured(variable, /*ReturnCaptures=*/true, CaptureComponents::Provenance));
      if (private_memory_at(variable) && escapes) return false;
      if (private_memory_at(variable)) continue;
      if (!escapes && !written_by_items.contains(variable) && size_of(*variable) <= max_copied_bytes) continue;
      shared_.insert(variable);
      shared_bytes += alignTo(size_of(*variable), variable->getAlign());
    }
    return shared_bytes <= max_shared_bytes;
  }

  bool is_own_copy(const Origin& origin) const {
    auto* variable = dyn_cast_if_present<AllocaInst>(origin.variable);
    return variable && !shared_.contains(variable);
  }

  /// Lists the writes of the work-group scope that only the leader makes, in runs that need no barrier between them.
  bool find_leaders_writes() {
    const DominatorTree dominators(kernel_);
    const LoopInfo loops(dominators);
    SmallPtrSet<const Loop*, 4> around_work_items;
    for (const CallInst* begin : calls_of(*job_.module, Builtin::begin_work_items))
      for (const Loop* loop = loops.getLoopFor(begin->getParent()); loop; loop = loop->getParentLoop())
        around_work_items.insert(loop);

    for (BasicBlock& block : kernel_) {
      const Loop* loop = loops.getLoopFor(&block);
      bool continues_run = false;
      for (Instruction& instruction : block) {
        if (scopes_.contains(&instruction) || !has_effect(instruction)) {
          continues_run &= !instruction.mayReadOrWriteMemory();
          continue;
        }
        if (!isa<StoreInst, MemIntrinsic>(instruction)) return false;
        const SmallVector<Origin, 2> origins = origins_of(job_, accessed_address(instruction));
        const auto own_copies = count_if(origins, [&](const Origin& origin) { return is_own_copy(origin); });
        if (own_copies == std::ssize(origins)) {
          continues_run = false;
          continue;
        }
        if (own_copies != 0 || (loop && !around_work_items.contains(loop))) return false;
        if (!std::exchange(continues_run, true)) leaders_writes_.emplace_back();
        leaders_writes_.back().push_back(&instruction);
      }
    }
    return true;
  }

  /// Returns whether it matters how many work-items run an instruction. Only the first report of a trap counts.
  static bool has_effect(const Instruction& instruction) {
    const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    if ((intrinsic && intrinsic->isAssumeLikeIntrinsic()) || builtin_of(instruction) == Builtin::local_variable)
      return false;
    return instruction.mayWriteToMemory() && !is_trap_report(instruction);
  }

  /// The work-item functions have already been rewritten, so each remaining query is one of the work-group scope.
  static void make_query_the_leaders(CallInst& call) {
    IRBuilder<> builder(&call);
    const std::optional<Builtin> builtin = builtin_of(call);
    if (builtin == Builtin::local_id || builtin == Builtin::sub_group_id || builtin == Builtin::sub_group_lane)
      replace(call, Constant::getNullValue(call.getType()));
    if (builtin != Builtin::global_id) return;
    const unsigned axis = literal_argument(call, 0);
    replace(call, builder.CreateMul(call_on_axis(builder, Builtin::group_id, axis),
                                    call_on_axis(builder, Builtin::local_size, axis)));
  }

  void leave_to_leader(ArrayRef<Instruction*> writes) {
    IRBuilder<> builder(writes.back());
    call_builtin(builder, Builtin::barrier);
    Value* ids = builder.getInt64(0);
    for (unsigned axis = 0; axis < job_.facts.dimensions; ++axis)
      ids = builder.CreateOr(call_on_axis(builder, Builtin::local_id, axis), ids);
    Value* is_leader = builder.CreateIsNull(ids);
    CallInst* after = call_builtin(builder, Builtin::barrier);
    Instruction* end = SplitBlockAndInsertIfThen(is_leader, after->getIterator(), /*Unreachable=*/false);
    for (Instruction* write : writes) write->moveBefore(end->getIterator());
  }

  Job& job_;
  Function& kernel_;
  DenseMap<const Instruction*, const Instruction*> scopes_; ///< An instruction of the work-group scope has no entry.
  SmallSetVector<AllocaInst*, 4> shared_;
  SmallVector<SmallVector<Instruction*>> leaders_writes_;
};

void expand_loop_builtins(Job& job, bool is_distributed) {
  Module& module = *job.module;
  for (const Builtin marker : {Builtin::begin_work_items, Builtin::end_work_items})
    for (CallInst* call : calls_of(module, marker)) {
      if (IRBuilder<> builder(call); is_distributed) call_builtin(builder, Builtin::barrier);
      call->eraseFromParent();
    }
  const auto expand = [&](Builtin builtin, uint64_t for_leader, Builtin for_each) {
    for (CallInst* call : calls_of(module, builtin)) {
      IRBuilder<> builder(call);
      const unsigned axis = literal_argument(*call, 0);
      if (!is_distributed || !uses_axis(job, axis))
        replace(*call, builder.getInt64(for_leader));
      else
        replace(*call, call_on_axis(builder, for_each, axis));
    }
  };
  expand(Builtin::first_work_item, 0, Builtin::local_id);
  expand(Builtin::work_item_step, 1, Builtin::local_size);
}

/// Leaves each `private_memory` only the elements that are used.
void shrink_private_memory(Job& job, bool is_distributed) {
  const uint64_t elements = is_distributed ? 1 : std::min(job.group_size_bound(), private_memory_capacity);
  SmallSetVector<AllocaInst*, 4> variables;
  for (CallInst* call : private_memory_calls(*job.module)) {
    if (AllocaInst* variable = private_memory_at(call->getArgOperand(0))) variables.insert(variable);
    Value* of_own_copy = ConstantInt::get(call->getType(), builtin_of(*call) == Builtin::private_count ? 1 : 0);
    replace(*call, is_distributed ? of_own_copy : call->getArgOperand(1));
  }
  for (AllocaInst* variable : variables)
    variable->setAllocatedType(ArrayType::get(Type::getInt8Ty(variable->getContext()),
                                              size_of(*variable) / private_memory_capacity * elements));
}

} // namespace

void distribute_work_item_loops(Job& job) {
  Distribution distribution(job);
  const bool is_distributed = job.leader_only && job.request.variant.checks == 0 && distribution.is_possible();
  if (is_distributed) {
    distribution.apply();
    job.leader_only = false;
  }
  expand_loop_builtins(job, is_distributed);
  shrink_private_memory(job, is_distributed);
}

} // namespace candor::lower
