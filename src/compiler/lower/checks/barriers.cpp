#include "compiler/lower/checks/barriers.hpp"

namespace candor::lower {
namespace {

class BarrierChecks {
public:
  explicit BarrierChecks(Checker& checker)
      : b_(checker), job_(checker.job), on_one_thread_(job_.target->runs_group_on_one_thread()),
        barriers_(calls_of(*job_.module, Builtin::barrier)) {}

  void check() {
    if (!job_.target->has_counting_barrier()) clear_counters();
    for (const auto& [number, barrier] : enumerate(barriers_)) check_barrier(*barrier, number);
  }

private:
  /// The number of work-items that have reached a barrier, and whether all of them are at the same one.
  using Arrivals = std::pair<Value*, Value*>;

  /// A counter has the number of work-items in its low bits. Above them is the sum of their barriers' numbers.
  static constexpr unsigned count_bits = 14;

  void clear_counters() {
    constexpr uint64_t bytes = abi::barrier_counters * sizeof(uint32_t);
    b_.SetInsertPoint(b_.start);
    b_.barriers_passed(); // This must not count the barrier below.
    counters_ = on_one_thread_ ? b_.CreatePtrAdd(b_.local_memory(), b_.padded_local_bytes())
                               : call_builtin(b_, Builtin::local_variable, {b_.getInt64(bytes), b_.getInt64(bytes)});
    // One thread runs the first sub-group first.
    Value* position =
        on_one_thread_ ? call_builtin(b_, Builtin::sub_group_id) : b_.linear_id(Builtin::local_id, Builtin::local_size);
    b_.when(b_.CreateIsNull(position), [&] {
      for (unsigned turn = 0; turn < abi::barrier_counters; ++turn)
        b_.CreateStore(b_.getInt32(0), counter(b_.getInt32(turn)));
    });
    if (!on_one_thread_) call_builtin(b_, Builtin::barrier);
  }

  Value* counter(Value* turn) {
    return b_.CreateGEP(b_.getInt32Ty(), counters_, b_.CreateAnd(turn, abi::barrier_counters - 1));
  }

  /// Counts the arrivals in local memory. A sub-group may reach the next barrier before another has read the sum, so
  /// successive barriers use different counters.
  Arrivals count_in_memory(CallInst& barrier, uint32_t number) {
    Type* word = b_.getInt32Ty();
    Value* turn = b_.barriers_passed();
    Value* share = b_.getInt32(number << count_bits | 1);
    if (on_one_thread_) {
      Value* lanes = b_.CreateUnaryIntrinsic(Intrinsic::ctpop, call_builtin(b_, Builtin::ballot, b_.getTrue()));
      Value* all = b_.CreateMul(b_.CreateTrunc(lanes, word), share);
      b_.CreateStore(b_.CreateAdd(b_.CreateLoad(word, counter(turn)), all), counter(turn));
    } else {
      b_.CreateAtomicRMW(AtomicRMWInst::Add, counter(turn), share, Align(4), AtomicOrdering::Monotonic,
                         job_.target->sync_scope(b_.getContext(), sycl::memory_scope::work_group));
    }

    b_.SetInsertPoint(barrier.getNextNode());
    Value* sum = b_.CreateLoad(word, counter(turn));
    b_.CreateStore(b_.getInt32(0), counter(b_.CreateAdd(turn, b_.getInt32(2))));
    Value* count = b_.CreateAnd(sum, maskTrailingOnes<uint32_t>(count_bits));
    return {b_.CreateZExt(count, b_.getInt64Ty()), b_.CreateICmpEQ(sum, b_.CreateMul(count, share))};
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

  void check_barrier(CallInst& barrier, uint32_t number) {
    const uint32_t site = b_.add_site({CheckSite::Kind::barrier, place_of(barrier)});
    b_.SetInsertPoint(&barrier);
    const auto [count, together] = counters_ ? count_in_memory(barrier, number) : count_by_votes(barrier, number);
    Value* size = b_.getInt64(1);
    for (unsigned axis = 0; axis < job_.facts.dimensions; ++axis)
      size = b_.CreateMul(size, call_on_axis(b_, Builtin::local_size, axis));
    b_.stop_if(b_.CreateNot(b_.CreateAnd(b_.CreateICmpEQ(count, size), together)), nullptr, site, count, size);
  }

  Checker& b_;
  Job& job_;
  const bool on_one_thread_;
  const SmallVector<CallInst*> barriers_;
  Value* counters_ = nullptr;
};

} // namespace

void check_barriers(Checker& checker) { BarrierChecks(checker).check(); }

} // namespace candor::lower
