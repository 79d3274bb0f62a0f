// An access is checked against the origin of its pointer, so that a step from one array into another is found too. Only
// if the origin is unknown is the address looked up among all allocations.
#include "compiler/lower/checks/accesses.hpp"

#include "compiler/lower/checks/checker.hpp"

namespace candor::lower {
namespace {

using Kind = Origin::Kind;

/// Emits the check of one access.
class BoundsCheck {
public:
  BoundsCheck(Checker& checker, const Access& access)
      : b_(checker), access_(access), layout_(checker.job.module->getDataLayout()), origins_(access.origins),
        literal_(dyn_cast<ConstantInt>(access.bytes)) {}

  void check(ArrayRef<Origin> own) {
    if (has(Kind::trusted) || is_statically_in_bounds()) return;
    b_.SetInsertPoint(access_.instruction);
    if (literal_ && check_subscripts()) return;
    bytes_ = b_.CreateZExt(access_.bytes, b_.getInt64Ty());
    address_ = b_.CreatePtrToInt(access_.pointer, b_.getInt64Ty());
    const bool uses_unknown_pointers = has(Kind::unknown);
    b_.job.lowered.uses_unknown_pointers |= uses_unknown_pointers;

    Value* inside = literal_ ? b_.getFalse() : b_.CreateIsNull(bytes_);
    Value* may_search = b_.getInt1(uses_unknown_pointers);
    for (const Origin& origin : concat<const Origin>(origins_, uses_unknown_pointers ? own : ArrayRef<Origin>())) {
      if (origin.kind == Kind::unknown) continue;
      inside = b_.CreateOr(is_inside(origin), inside);
      if (origin.kind == Kind::pointer && b_.wants(abi::check_strays))
        may_search =
            b_.CreateOr(b_.CreateIsNull(region_field(origin, b_.getInt64Ty(), offsetof(abi::Span, base))), may_search);
    }
    report_unless(may_search == b_.getFalse() ? inside : search_unless(inside, may_search));
    for (const Origin& origin : origins_)
      if (origin.kind == Kind::pointer && b_.wants(abi::check_footprints)) mark(origin);
  }

private:
  bool has(Kind kind) const {
    return any_of(origins_, [&](const Origin& origin) { return origin.kind == kind; });
  }

  /// Emits whether the access is `inside` its origin, or else in any memory that the kernel may reach.
  Value* search_unless(Value* inside, Value* may_search) {
    BasicBlock* before = b_.GetInsertBlock();
    Instruction* found = nullptr;
    b_.when(b_.CreateAnd(b_.CreateNot(inside), may_search), [&] {
      const StringRef name = b_.job.target->runs_group_on_one_thread() ? "candor_check_ask" : "candor_check_find";
      found = cast<Instruction>(b_.CreateIsNotNull(b_.call(name, b_.getInt32Ty(), {b_.record, address_, bytes_})));
    });
    PHINode* result = b_.CreatePHI(b_.getInt1Ty(), 2);
    result->addIncoming(inside, before);
    result->addIncoming(found, found->getParent());
    return result;
  }

  bool is_statically_in_bounds() const {
    APInt offset(64, 0);
    return literal_ && origins_.size() == 1 &&
           access_.pointer->stripAndAccumulateConstantOffsets(layout_, offset, true) == origins_[0].variable &&
           !offset.isNegative() && offset.getZExtValue() + literal_->getZExtValue() <= origins_[0].bytes;
  }

  uint32_t add_site(CheckSite::Kind kind, uint64_t element, int dimension = -1) {
    const bool is_capture = origins_.size() == 1 && origins_[0].kind <= Kind::local_accessor;
    const int capture = is_capture ? static_cast<int>(origins_[0].capture) : -1;
    return b_.add_site({kind, place_of(*access_.instruction), access_.writes, element, capture, dimension});
  }

  /// Checks the accessor subscripts that lead to the access. Returns false if it has none.
  bool check_subscripts() {
    const SmallVector<CallInst*, 3> subscripts = subscripts_of(access_.pointer, literal_->getZExtValue(), layout_);
    for (const CallInst* each : subscripts) {
      Value* index = each->getArgOperand(3);
      Value* bound = each->getArgOperand(4);
      const uint32_t site = add_site(CheckSite::Kind::subscript, literal_argument(*each, 1),
                                     static_cast<int>(literal_argument(*each, 2)));
      b_.stop_if(b_.CreateICmpUGE(index, bound), access_.instruction, site, index, bound);
    }
    return !subscripts.empty();
  }

  Value* region_field(const Origin& origin, Type* type, size_t offset) {
    return b_.region_field(origin.capture, type, offset);
  }

  Value* size_of(const Origin& origin) {
    if (origin.kind == Kind::variable) return b_.getInt64(origin.bytes);
    if (origin.kind == Kind::local_memory) return b_.local_bytes();
    return region_field(origin, b_.getInt64Ty(), offsetof(abi::Span, bytes));
  }

  Value* offset_from(Value* pointer) { return b_.CreateSub(address_, b_.CreatePtrToInt(pointer, b_.getInt64Ty())); }

  /// Returns whether the runtime does not know the address of an origin, and so counts from the start of its buffer.
  bool is_relative(const Origin& origin) const {
    return origin.kind == Kind::accessor && b_.job.request.target.traits().takes_memory_as_parameters;
  }

  /// Emits the address in the terms of the runtime.
  Value* address_in(const Origin& origin) {
    if (origin.kind == Kind::local_accessor) return offset_from(b_.local_memory());
    if (!is_relative(origin)) return address_;
    const uint64_t position = abi::closure_offset + b_.job.facts.captures[origin.capture].offset;
    return b_.CreateAdd(offset_from(load_at(b_, b_.getPtrTy(), b_.job.kernel->getArg(0), position)),
                        region_field(origin, b_.getInt64Ty(), offsetof(abi::CheckRegion, captured)));
  }

  Value* offset_in(const Origin& origin) {
    if (origin.kind == Kind::variable) return offset_from(origin.variable);
    if (origin.kind == Kind::local_memory) return offset_from(b_.local_memory());
    return b_.CreateSub(address_in(origin), region_field(origin, b_.getInt64Ty(), offsetof(abi::Span, base)));
  }

  Value* is_inside(const Origin& origin) {
    Value* starts =
        b_.CreateBinaryIntrinsic(Intrinsic::usub_sat, size_of(origin), b_.CreateSub(bytes_, b_.getInt64(1)));
    return b_.CreateICmpULT(offset_in(origin), starts);
  }

  void report_unless(Value* inside) {
    const Kind only = origins_.size() == 1 ? origins_[0].kind : Kind::unknown;
    const uint64_t element =
        element_bytes(access_.pointer, literal_ ? std::max<uint64_t>(literal_->getZExtValue(), 1) : 1, layout_);
    const auto report = [&](CheckSite::Kind kind, Value* first, Value* second) {
      b_.stop_if(b_.CreateNot(inside), access_.instruction, add_site(kind, element), first, second);
    };
    if (only == Kind::variable || only == Kind::local_memory)
      report(CheckSite::Kind::variable, offset_in(origins_[0]), size_of(origins_[0]));
    else
      report(CheckSite::Kind::address, origins_.size() == 1 ? address_in(origins_[0]) : address_, bytes_);
  }

  /// Marks the bytes of the access, from which the runtime finds races between commands. An atomic counts as a read,
  /// since it races only with a plain write.
  void mark(const Origin& origin) {
    Value* marks = region_field(origin, b_.getPtrTy(), offsetof(abi::CheckRegion, marks));
    Value* size = size_of(origin);
    const bool is_certain = origins_.size() == 1;
    b_.when(b_.CreateAnd(b_.CreateIsNotNull(marks), is_certain ? b_.getTrue() : is_inside(origin)), [&] {
      Value* offset = offset_in(origin);
      Value* written = b_.CreatePtrAdd(marks, size);
      Value* pages = b_.CreatePtrAdd(written, size);
      Value* plane = access_.writes && !access_.instruction->isAtomic() ? written : marks;
      const uint64_t bytes = literal_ ? literal_->getZExtValue() : 0;
      if (!has_single_bit(bytes) || bytes > abi::short_access_bytes) {
        b_.call("candor_check_mark", b_.getVoidTy(), {plane, pages, offset, bytes_});
        return;
      }
      for (uint64_t done = 0; done < bytes; done += 8)
        b_.CreateAlignedStore(Constant::getAllOnesValue(b_.getIntNTy(8 * std::min<uint64_t>(bytes, 8))),
                              b_.CreatePtrAdd(plane, b_.CreateAdd(offset, b_.getInt64(done))), Align(1));
      b_.CreateStore(b_.getInt8(1), b_.CreatePtrAdd(pages, b_.CreateLShr(offset, abi::mark_page_shift)));
    });
  }

  Checker& b_;
  const Access& access_;
  const DataLayout& layout_;
  ArrayRef<Origin> origins_;
  const ConstantInt* literal_; ///< This is the size of the access if that is a constant, and otherwise null.
  Value* bytes_ = nullptr;
  Value* address_ = nullptr;
};

} // namespace

void check_bounds(Checker& checker, const Access& access, ArrayRef<Origin> own) {
  BoundsCheck(checker, access).check(own);
}

} // namespace candor::lower
