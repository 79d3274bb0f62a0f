#include "compiler/lower/checks/checker.hpp"
#include "compiler/lower/steps.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

using Kind = Origin::Kind;

/// Whether work-items may order their accesses in a way that the cells do not follow, as with a lock.
bool orders_by_atomics(Function& kernel) {
  return any_of(instructions(kernel), [](const Instruction& instruction) {
    if (const auto* change = dyn_cast<AtomicRMWInst>(&instruction))
      return isStrongerThanMonotonic(change->getOrdering());
    if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
      return isStrongerThanMonotonic(swap->getSuccessOrdering());
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) return isStrongerThanMonotonic(load->getOrdering());
    const auto* fence = dyn_cast<FenceInst>(&instruction);
    return fence && !callee_of(*fence->getNextNode()).ends_with("_barrier");
  });
}

class Groups {
public:
  explicit Groups(Checker& checker)
      : b_(checker), job_(checker.job), on_cpu_(job_.request.target.family == TargetFamily::cpu),
        barriers_(calls_of(*job_.module, "__candor_barrier")) {}

  void check(ArrayRef<Access> accesses, bool barriers_are_sound) {
    SmallVector<Access> local;
    if (on_cpu_ && b_.wants(abi::check_local_races) && !orders_by_atomics(*job_.kernel))
      copy_if(accesses, std::back_inserter(local), [&](const Access& access) { return may_be_local(access.pointer); });
    if ((barriers_.empty() || barriers_are_sound) && local.empty()) return; // races are told apart by the count
    // Sub-group functions order the accesses of a sub-group, which then counts as one work-item.
    by_sub_group_ = any_of(all_of_type<CallInst>(*job_.kernel), [](const CallInst* call) {
      return is_contained({"__candor_sub_group_barrier", "__candor_shuffle", "__candor_ballot"}, callee_of(*call));
    });
    sees_all_writes_ = none_of(all_of_type<CallInst>(*job_.kernel), [&](const CallInst* call) {
      return !isa<IntrinsicInst>(call) && !callee_of(*call).contains("candor") &&
             any_of(call->args(), [&](Value* value) { return value->getType()->isPointerTy() && may_be_local(value); });
    });

    if (on_cpu_) start_group(!local.empty());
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
  Value* sub_group() { return b_.builtin("__candor_sub_group_id", b_.getInt32Ty()); }
  Value* of_axis(StringRef name, unsigned axis) { return b_.builtin(name, b_.getInt64Ty(), b_.getInt32(axis)); }

  Value* counters() {
    Value* offset = b_.CreateAnd(b_.CreateAdd(local_bytes(), b_.getInt64(7)), ~uint64_t{7}); // abi::counters_offset
    return b_.CreatePtrAdd(b_.local_memory(), offset);
  }

  /// The first sub-group runs first.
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
        who = b_.CreateAdd(b_.CreateMul(who, of_axis("__candor_local_size", axis)), of_axis("__candor_local_id", axis));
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

  /// How many work-items have come, and whether all of those are at this barrier.
  using Arrivals = std::pair<Value*, Value*>;

  /// Each work-item adds one, and the barrier's number in the upper half. A sub-group may come to the next barrier
  /// before another has read the sum, so the counters take turns.
  Arrivals count_on_cpu(CallInst& barrier, uint64_t number) {
    Type* word = b_.getInt64Ty();
    const auto counter = [&](Value* turn) {
      return b_.CreateGEP(word, counters(), b_.CreateZExt(b_.CreateAnd(turn, abi::barrier_counters - 1), word));
    };
    Value* turn = b_.CreateLoad(b_.getInt32Ty(), passed_);
    Value* share = b_.getInt64(number << 32 | 1);
    Value* lanes = b_.CreateUnaryIntrinsic(Intrinsic::ctpop, b_.builtin("__candor_ballot", word, b_.getTrue()));
    b_.CreateStore(b_.CreateAdd(b_.CreateLoad(word, counter(turn)), b_.CreateMul(lanes, share)), counter(turn));

    b_.SetInsertPoint(barrier.getNextNode());
    Value* sum = b_.CreateLoad(word, counter(turn));
    b_.CreateStore(b_.getInt64(0), counter(b_.CreateAdd(turn, b_.getInt32(2))));
    b_.CreateStore(b_.CreateAdd(turn, b_.getInt32(1)), passed_);
    Value* count = b_.CreateAnd(sum, UINT32_MAX);
    return {count, b_.CreateICmpEQ(sum, b_.CreateMul(count, share))};
  }

  /// The hardware's barrier counts votes, and leaves out the threads that have ended. They vote on each bit of its
  /// number.
  Arrivals count_on_gpu(CallInst& barrier, uint64_t number) {
    InlineAsm* vote = InlineAsm::get(FunctionType::get(b_.getInt32Ty(), b_.getInt32Ty(), false),
                                     "{ .reg .pred p; setp.ne.u32 p, $1, 0; barrier.red.popc.u32 $0, 0, p; }",
                                     "=r,r,~{memory}", /*hasSideEffects=*/true);
    const auto ayes = [&](bool aye) {
      CallInst* count = b_.CreateCall(vote, b_.getInt32(aye));
      count->setConvergent();
      return b_.CreateZExt(count, b_.getInt64Ty());
    };
    Value* count = ayes(true);
    Value* together = b_.getTrue();
    for (uint64_t bit = 1; bit < barriers_.size(); bit *= 2)
      together =
          b_.CreateAnd(b_.CreateICmpEQ(ayes((number & bit) != 0), number & bit ? count : b_.getInt64(0)), together);
    b_.SetInsertPoint(barrier.getNextNode());
    barrier.eraseFromParent();
    return {count, together};
  }

  void check_barrier(CallInst& barrier, uint64_t number) {
    const uint32_t site = b_.add_site({CheckSite::Kind::barrier, place_of(barrier)});
    b_.SetInsertPoint(&barrier);
    const auto [count, together] = on_cpu_ ? count_on_cpu(barrier, number) : count_on_gpu(barrier, number);
    Value* size = b_.getInt64(1);
    for (unsigned axis = 0; axis < job_.facts.dimensions; ++axis)
      size = b_.CreateMul(size, of_axis("__candor_local_size", axis));
    b_.report_if(b_.CreateNot(b_.CreateAnd(b_.CreateICmpEQ(count, size), together)), abi::Rank::barrier, site,
                 abi::no_capture, count, size);
  }

  Checker& b_;
  Job& job_;
  const bool on_cpu_;
  const SmallVector<CallInst*> barriers_;
  bool by_sub_group_ = false;
  bool sees_all_writes_ = true;
  AllocaInst* passed_ = nullptr; ///< how many barriers
};

} // namespace

void check_groups(Checker& checker, ArrayRef<Access> accesses, bool barriers_are_sound) {
  Groups(checker).check(accesses, barriers_are_sound);
}

} // namespace candor::lower
