#include "compiler/lower/checks/races.hpp"

namespace candor::lower {
namespace {

using abi::RaceAccess;

class RaceChecks {
public:
  RaceChecks(Checker& checker, const RacePlan& plan)
      : b_(checker), job_(checker.job), plan_(plan), on_one_thread_(job_.target->runs_group_on_one_thread()),
        word_(checker.getInt64Ty()) {}

  void check() {
    if (on_one_thread_ && !plan_.local.empty()) clear_local_shadows();
    for (const Access* access : plan_.racing_local) check_local(*access);
    if (on_one_thread_ && plan_.sees_all_local_writes)
      for (const Access* access : plan_.local) track_written(*access);
    for (const auto& [access, shift] : plan_.racing_global) check_global(*access, shift);
  }

private:
  Value* field(size_t offset) { return b_.field(word_, offset); }
  Value* bytes_of(const Access& access) { return b_.CreateZExt(access.bytes, word_); }
  Value* cell_at(Value* cells, Value* index) { return b_.CreateGEP(ArrayType::get(word_, 2), cells, index); }
  Value* local_offset(const Access& access) {
    return b_.CreatePtrDiff(b_.getInt8Ty(), access.pointer, b_.local_memory());
  }

  uint32_t add_site(CheckSite::Kind kind, const Access& access, int capture = -1) {
    const auto* literal = dyn_cast<ConstantInt>(access.bytes);
    const uint64_t bytes = literal ? std::max<uint64_t>(literal->getZExtValue(), 1) : 1;
    return b_.add_site({kind, place_of(*access.instruction), access.writes,
                        element_bytes(access.pointer, bytes, job_.module->getDataLayout()), capture});
  }

  /// Emits the start of the bytes that say which local memory has been written.
  Value* written_plane() {
    return b_.CreatePtrAdd(b_.local_memory(), b_.CreateAdd(b_.padded_local_bytes(),
                                                           b_.getInt64(abi::barrier_counters * sizeof(uint32_t))));
  }

  Value* local_cell_count() { return b_.CreateLShr(b_.padded_local_bytes(), job_.lowered.local_cell_shift); }

  /// Lets the first sub-group, which runs first, clear what follows the local memory.
  void clear_local_shadows() {
    b_.SetInsertPoint(b_.start);
    b_.when(b_.CreateIsNull(call_builtin(b_, Builtin::sub_group_id)), [&] {
      Value* bytes = b_.padded_local_bytes();
      if (!plan_.racing_local.empty())
        bytes = b_.CreateAdd(bytes, b_.CreateMul(local_cell_count(), b_.getInt64(sizeof(abi::RaceCell))));
      b_.CreateMemSet(written_plane(), b_.getInt8(0), bytes, Align(8));
    });
  }

  Value* item_in_group() {
    return plan_.by_sub_group ? b_.CreateZExt(call_builtin(b_, Builtin::sub_group_id), word_)
                              : b_.linear_id(Builtin::local_id, Builtin::local_size);
  }

  /// Emits the bits of an abi::RaceAccess.
  Value* pack(Value* group, Value* item, Value* epoch, uint32_t site, Value* kind) {
    epoch = b_.CreateBinaryIntrinsic(Intrinsic::umin, epoch, b_.getInt64(RaceAccess::unknown_epoch));
    Value* bits = b_.CreateOr(group, std::min<uint64_t>(site, RaceAccess::unknown_site) << RaceAccess::site_shift);
    bits = b_.CreateOr(bits, b_.CreateShl(b_.CreateAnd(item, RaceAccess::many_items), RaceAccess::item_shift));
    bits = b_.CreateOr(bits, b_.CreateShl(epoch, RaceAccess::epoch_shift));
    return b_.CreateOr(bits, b_.CreateShl(kind, RaceAccess::kind_shift));
  }

  void record(Value* cells, Value* count, Value* access, uint32_t mode, uint32_t site, Value* place) {
    Value* verdict = b_.call("candor_check_race", b_.getInt32Ty(),
                             {cells, count, access, b_.getInt32(mode), field(offsetof(abi::CheckRecord, first_group))});
    b_.report_if(b_.CreateIsNotNull(verdict), site, place, b_.CreateZExt(verdict, word_));
  }

  void check_local(const Access& access) {
    b_.SetInsertPoint(access.instruction);
    Value* offset = local_offset(access);
    Value* epoch = b_.CreateZExt(b_.barriers_passed(), word_);
    Value* is_checked = b_.CreateICmpULT(offset, b_.local_bytes());
    Value* group = nullptr;
    Value* cells = nullptr;
    if (on_one_thread_) {
      // The group has its own cells, so the bits of its number can hold more of the epoch.
      constexpr uint64_t period = (RaceAccess::unknown_epoch + 1) / 2;
      group = b_.CreateAdd(b_.CreateUDiv(epoch, b_.getInt64(period)), b_.getInt64(1));
      epoch = b_.CreateURem(epoch, b_.getInt64(period));
      cells = b_.CreatePtrAdd(written_plane(), b_.padded_local_bytes());
    } else {
      Value* linear = b_.linear_id(Builtin::group_id, Builtin::group_count);
      group = b_.CreateAdd(linear, field(offsetof(abi::CheckRecord, first_group)));
      is_checked = b_.CreateAnd(is_checked, b_.CreateICmpULT(group, b_.getInt64(RaceAccess::group_limit)));
      Value* set = b_.CreateAnd(linear, field(offsetof(abi::CheckRecord, last_local_set)));
      cells = cell_at(b_.field(b_.getPtrTy(), offsetof(abi::CheckRecord, local_cells)),
                      b_.CreateMul(set, local_cell_count()));
    }
    b_.when(is_checked, [&] {
      const unsigned shift = job_.lowered.local_cell_shift;
      const uint32_t site = add_site(CheckSite::Kind::local_race, access);
      Value* kind = b_.getInt64(access.instruction->isAtomic() ? RaceAccess::atomic : RaceAccess::plain);
      record(cell_at(cells, b_.CreateLShr(offset, shift)), b_.CreateLShr(bytes_of(access), shift),
             pack(group, item_in_group(), epoch, site, kind),
             (access.writes ? abi::race_writes : 0U) | (on_one_thread_ ? 0U : abi::race_between_threads), site, offset);
    });
  }

  /// One written byte is enough for a read, since a class may have padding.
  void track_written(const Access& access) {
    b_.SetInsertPoint(access.instruction);
    const auto* literal = dyn_cast<ConstantInt>(access.bytes);
    const bool is_word = literal && is_contained({1U, 2U, 4U, 8U}, literal->getZExtValue());
    Type* marks_type = is_word ? b_.getIntNTy(8 * literal->getZExtValue()) : nullptr;
    Value* offset = local_offset(access);
    const auto track = [&] {
      Value* marks = b_.CreatePtrAdd(written_plane(), offset);
      if (access.reads) {
        Value* any = is_word ? static_cast<Value*>(b_.CreateAlignedLoad(marks_type, marks, Align(1)))
                             : b_.call("candor_check_marked", b_.getInt32Ty(), {marks, bytes_of(access)});
        b_.report_if(b_.CreateIsNull(any), add_site(CheckSite::Kind::unwritten, access), offset, b_.getInt64(0));
      }
      if (access.writes && is_word) b_.CreateAlignedStore(Constant::getAllOnesValue(marks_type), marks, Align(1));
      if (access.writes && !is_word) b_.CreateMemSet(marks, b_.getInt8(1), bytes_of(access), Align(1));
    };
    const bool is_local = all_of(access.origins, [](const Origin& each) { return each.is_local() && !each.variable; });
    is_local ? track() : b_.when(b_.CreateICmpULT(offset, b_.local_bytes()), track);
  }

  /// Work-items often store one value to the same place, such as a flag. That does no harm, so the cell keeps a hash.
  Value* kind_of_write(const Access& access) {
    auto* store = dyn_cast<StoreInst>(access.instruction);
    Value* value = store ? store->getValueOperand() : nullptr;
    if (!value || value->getType()->isAggregateType()) return b_.getInt64(RaceAccess::plain);
    const uint64_t bits = job_.module->getDataLayout().getTypeSizeInBits(value->getType());
    if (bits > 64) return b_.getInt64(RaceAccess::plain);
    constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15; // Multiplying by it hashes a value into the top bits.
    Value* integer = b_.CreateZExt(b_.CreateBitOrPointerCast(b_.CreateFreeze(value), b_.getIntNTy(bits)), word_);
    Value* hash = b_.CreateLShr(b_.CreateMul(integer, b_.getInt64(golden_ratio)), RaceAccess::kind_shift);
    return b_.CreateBinaryIntrinsic(Intrinsic::umax, hash, b_.getInt64(RaceAccess::first_hash));
  }

  void check_global(const Access& access, unsigned shift) {
    b_.SetInsertPoint(access.instruction);
    const uint32_t capture = access.origins[0].capture;
    const bool has_groups = job_.facts.kind == KernelKind::nd_range;
    Value* item = has_groups ? item_in_group() : b_.linear_id(Builtin::global_id, Builtin::global_size);
    Value* group = has_groups ? b_.linear_id(Builtin::group_id, Builtin::group_count)
                              : b_.CreateUDiv(item, b_.getInt64(RaceAccess::many_items + 1));
    group = b_.CreateAdd(group, field(offsetof(abi::CheckRecord, first_group)));
    Value* address = b_.CreatePtrToInt(access.pointer, word_);
    Value* first =
        b_.CreateLShr(b_.CreateSub(address, b_.region_field(capture, word_, offsetof(abi::Span, base))), shift);
    Value* count = b_.CreateLShr(bytes_of(access), shift);
    Value* starts = b_.CreateBinaryIntrinsic(Intrinsic::usub_sat,
                                             b_.region_field(capture, word_, offsetof(abi::CheckRegion, cell_count)),
                                             b_.CreateSub(count, b_.getInt64(1)));
    Value* is_checked =
        b_.CreateAnd(b_.CreateICmpULT(first, starts), b_.CreateICmpULT(group, b_.getInt64(RaceAccess::group_limit)));
    b_.when(is_checked, [&] {
      const bool writes = access.writes && !access.instruction->isAtomic();
      const uint32_t site = add_site(CheckSite::Kind::global_race, access, static_cast<int>(capture));
      Value* kind = writes ? kind_of_write(access) : b_.getInt64(RaceAccess::plain);
      record(cell_at(b_.region_field(capture, b_.getPtrTy(), offsetof(abi::CheckRegion, cells)), first), count,
             pack(group, item, b_.CreateZExt(b_.barriers_passed(), word_), site, kind),
             (writes ? abi::race_writes : 0U) | abi::race_between_groups | abi::race_between_threads, site, address);
    });
  }

  Checker& b_;
  Job& job_;
  const RacePlan& plan_;
  const bool on_one_thread_;
  Type* const word_;
};

} // namespace

void check_races(Checker& checker, const RacePlan& plan) { RaceChecks(checker, plan).check(); }

} // namespace candor::lower
