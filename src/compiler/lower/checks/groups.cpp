#include "compiler/lower/checks/groups.hpp"

#include "compiler/lower/checks/checker.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

using Kind = Origin::Kind;

/// Returns whether work-items may order their accesses by atomics, as with a lock. The shadow cells cannot follow that.
bool orders_by_atomics(Function& kernel) {
  return any_of(instructions(kernel), [](const Instruction& instruction) {
    if (const auto* change = dyn_cast<AtomicRMWInst>(&instruction))
      return isStrongerThanMonotonic(change->getOrdering());
    if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
      return isStrongerThanMonotonic(swap->getSuccessOrdering());
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) return isStrongerThanMonotonic(load->getOrdering());
    const auto* fence = dyn_cast<FenceInst>(&instruction);
    return fence && !is_barrier(*fence->getNextNode());
  });
}

/// Emits the checks of barriers and of local memory.
class GroupChecks {
public:
  explicit GroupChecks(Checker& checker)
      : b_(checker), job_(checker.job), on_one_thread_(job_.target->runs_group_on_one_thread()),
        barriers_(calls_of(*job_.module, Builtin::barrier)) {}

  void check(ArrayRef<Access> accesses, bool barriers_are_sound) {
    SmallVector<Access> local;
    if (on_one_thread_ && b_.wants(abi::check_local_races) && !orders_by_atomics(*job_.kernel))
      copy_if(accesses, std::back_inserter(local), [&](const Access& access) { return may_be_local(access.pointer); });
    // Finding races needs the count of barriers, so barriers are instrumented for that too.
    if ((barriers_.empty() || barriers_are_sound) && local.empty()) return;
    // Sub-group functions order the accesses of a sub-group, which then counts as one work-item.
    by_sub_group_ = any_of(instructions(*job_.kernel), [](const Instruction& instruction) {
      const BuiltinInfo* builtin = builtin_info_of(instruction);
      return builtin && builtin->convergence == BuiltinInfo::Convergence::sub_group;
    });
    sees_all_writes_ = none_of(all_of_type<CallInst>(*job_.kernel), [&](const CallInst* call) {
      return !isa<IntrinsicInst>(call) && !builtin_of(*call) && !is_placeholder(*call) &&
             !is_check_function(callee_of(*call)) &&
             any_of(call->args(), [&](Value* value) { return value->getType()->isPointerTy() && may_be_local(value); });
    });

    if (on_one_thread_) start_group(!local.empty());
    for (const Access& access : local) check_local(access);
    for (const auto& [number, barrier] : enumerate(barriers_)) check_barrier(*barrier, number);
  }

private:
  bool may_be_local(Value* pointer) const {
    const bool has_any =
        is_contained(map_range(job_.facts.captures, std::mem_fn(&Capture::kind)), Capture::Kind::local_accessor);
    return any_of(origins_of(job_, pointer), [&](const Origin& origin) {
      return origin.kind == Kind::local_accessor || origin.kind == Kind::local_memory ||
             (origin.kind == Kind::unknown && has_any);
    });
  }

  Value* local_bytes() { return b_.field(b_.getInt64Ty(), offsetof(abi::CheckRecord, local_bytes)); }
  Value* sub_group() { return call_builtin(b_, Builtin::sub_group_id); }
  Value* of_axis(Builtin builtin, unsigned axis) { return call_on_axis(b_, builtin, axis); }

  Value* counters() {
    // This computes abi::counters_offset.
    Value* offset = b_.CreateAnd(b_.CreateAdd(local_bytes(), b_.getInt64(7)), ~uint64_t{7});
    return b_.CreatePtrAdd(b_.local_memory(), offset);
  }

  /// Lets the first sub-group, which runs first, clear the counters and the shadow cells.
  void start_group(bool has_cells) {
    BasicBlock& entry = job_.kernel->getEntryBlock();
    passed_ = IRBuilder<>(&entry, entry.begin()).CreateAlloca(b_.getInt32Ty());
    b_.SetInsertPoint(b_.start);
    b_.CreateStore(b_.getInt32(0), passed_);
    b_.when(b_.CreateIsNull(sub_group()), [&] {
      Value* cells = b_.CreateMul(local_bytes(), b_.getInt64(has_cells ? sizeof(abi::LocalCell) : 0));
      b_.CreateMemSet(counters(), b_.getInt8(0),
                      b_.CreateAdd(cells, b_.getInt64(abi::barrier_counters * sizeof(uint64_t))), Align(8));
    });
  }

  void check_local(const Access& access) {
    b_.SetInsertPoint(access.instruction);
    Value* offset = b_.CreatePtrDiff(b_.getInt8Ty(), access.pointer, b_.local_memory());
    b_.when(b_.CreateICmpULT(offset, local_bytes()), [&] {
      Value* who = b_.getInt64(0);
      for (unsigned axis = job_.facts.dimensions; axis-- > 0;)
        who = b_.CreateAdd(b_.CreateMul(who, of_axis(Builtin::local_size, axis)), of_axis(Builtin::local_id, axis));
      const uint32_t how = (access.writes ? abi::local_writes : abi::local_reads) |
                           (access.instruction->isAtomic() ? uint32_t{abi::local_atomic} : 0) |
                           (access.reads && sees_all_writes_ ? uint32_t{abi::local_needs_value} : 0);
      const auto* literal = dyn_cast<ConstantInt>(access.bytes);
      const uint32_t site = b_.add_site({CheckSite::Kind::local, place_of(*access.instruction), access.writes,
                                         literal ? std::max<uint64_t>(literal->getZExtValue(), 1) : 1});
      Value* cells = b_.CreateConstGEP1_64(b_.getInt64Ty(), counters(), abi::barrier_counters);
      Value* verdict = b_.call("candor_check_local", b_.getInt64Ty(),
                               {cells, offset, b_.CreateZExt(access.bytes, b_.getInt64Ty()), b_.getInt32(how),
                                by_sub_group_ ? sub_group() : b_.CreateTrunc(who, b_.getInt32Ty()),
                                b_.CreateLoad(b_.getInt32Ty(), passed_), b_.getInt32(site)});
      b_.report_if(b_.CreateIsNotNull(verdict), abi::Rank::race, site, abi::no_capture, offset, verdict);
    });
  }

  /// The number of work-items that have reached a barrier, and whether all of them are at the same one.
  using Arrivals = std::pair<Value*, Value*>;

  /// Counts the arrivals in local memory. Each work-item adds 1 to the lower half of a counter, and the barrier's
  /// number to the upper half. A sub-group may reach the next barrier before another has read the sum, so successive
  /// barriers use different counters.
  Arrivals count_in_memory(CallInst& barrier, uint64_t number) {
    Type* word = b_.getInt64Ty();
    const auto counter = [&](Value* turn) {
      return b_.CreateGEP(word, counters(), b_.CreateZExt(b_.CreateAnd(turn, abi::barrier_counters - 1), word));
    };
    Value* turn = b_.CreateLoad(b_.getInt32Ty(), passed_);
    Value* share = b_.getInt64(number << 32 | 1);
    Value* lanes = b_.CreateUnaryIntrinsic(Intrinsic::ctpop, call_builtin(b_, Builtin::ballot, b_.getTrue()));
    b_.CreateStore(b_.CreateAdd(b_.CreateLoad(word, counter(turn)), b_.CreateMul(lanes, share)), counter(turn));

    b_.SetInsertPoint(barrier.getNextNode());
    Value* sum = b_.CreateLoad(word, counter(turn));
    b_.CreateStore(b_.getInt64(0), counter(b_.CreateAdd(turn, b_.getInt32(2))));
    b_.CreateStore(b_.CreateAdd(turn, b_.getInt32(1)), passed_);
    Value* count = b_.CreateAnd(sum, UINT32_MAX);
    return {count, b_.CreateICmpEQ(sum, b_.CreateMul(count, share))};
  }

  /// Counts the arrivals with the hardware's barrier, which counts votes and leaves out the threads that have ended.
  /// The threads vote on each bit of the barrier's number, and are at the same barrier if every vote is unanimous.
  Arrivals count_by_votes(CallInst& barrier, uint64_t number) {
    const auto count_votes = [&](bool vote) {
      return b_.CreateZExt(job_.target->counting_barrier(b_, vote), b_.getInt64Ty());
    };
    Value* count = count_votes(true);
    Value* together = b_.getTrue();
    for (uint64_t bit = 1; bit < barriers_.size(); bit *= 2) {
      const bool is_set = (number & bit) != 0;
      together = b_.CreateAnd(b_.CreateICmpEQ(count_votes(is_set), is_set ? count : b_.getInt64(0)), together);
    }
    b_.SetInsertPoint(barrier.getNextNode());
    barrier.eraseFromParent();
    return {count, together};
  }

  void check_barrier(CallInst& barrier, uint64_t number) {
    const uint32_t site = b_.add_site({CheckSite::Kind::barrier, place_of(barrier)});
    b_.SetInsertPoint(&barrier);
    const auto [count, together] = on_one_thread_ ? count_in_memory(barrier, number) : count_by_votes(barrier, number);
    Value* size = b_.getInt64(1);
    for (unsigned axis = 0; axis < job_.facts.dimensions; ++axis)
      size = b_.CreateMul(size, of_axis(Builtin::local_size, axis));
    b_.report_if(b_.CreateNot(b_.CreateAnd(b_.CreateICmpEQ(count, size), together)), abi::Rank::barrier, site,
                 abi::no_capture, count, size);
  }

  Checker& b_;
  Job& job_;
  const bool on_one_thread_;
  const SmallVector<CallInst*> barriers_;
  bool by_sub_group_ = false;
  bool sees_all_writes_ = true;
  AllocaInst* passed_ = nullptr; ///< This variable counts the barriers that the work-item has passed.
};

} // namespace

void check_groups(Checker& checker, ArrayRef<Access> accesses, bool barriers_are_sound) {
  GroupChecks(checker).check(accesses, barriers_are_sound);
}

} // namespace candor::lower
