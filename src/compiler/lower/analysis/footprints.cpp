#include "compiler/lower/analysis/footprints.hpp"

#include "compiler/lower/analysis/value_ranges.hpp"
#include "compiler/lower/ir/origins.hpp"

#include <llvm/IR/IntrinsicInst.h>

namespace candor::lower {
namespace {

class FootprintFinder {
public:
  explicit FootprintFinder(const Job& job) : job_(job), ranges_(job, program_) {}

  Footprints run() {
    for (Instruction& instruction : instructions(*job_.kernel))
      if (Value* address = accessed_address(instruction)) note(instruction, address);

    Footprints footprints;
    for (const auto& [capture, use] : uses_) {
      std::optional<uint16_t> step = 0;
      if (job_.facts.captures[capture].kind == Capture::Kind::pointer) {
        const IntervalProgram::Id bytes = all_bytes(use);
        step = program_.is_bounded(bytes) ? program_.emit(bytes, footprints.steps) : std::nullopt;
      }
      if (step) footprints.captures.push_back({capture, *step, use.written});
    }
    return footprints;
  }

private:
  struct CaptureUse {
    /// For each variable address, this holds the range of the constant offsets from it.
    std::map<IntervalProgram::Id, Interval> offsets;
    bool written = false;
  };

  void note(Instruction& access, Value* address) {
    const SmallVector<Origin, 2> origins = origins_of(job_, address);
    for (const Origin& origin : origins) {
      const bool is_pointer = origin.kind == Origin::Kind::pointer;
      if ((!is_pointer && origin.kind != Origin::Kind::accessor) || origin.capture >= ArgumentAssumptions::mask_bits)
        continue;
      CaptureUse& use = uses_[origin.capture];
      use.written |= !isa<LoadInst>(access);
      // An access with several origins gets no bounds, since one interval around two allocations would also cover
      // whatever lies between them.
      if (is_pointer && origins.size() > 1) add_bytes(use, program_.any(64), {});
      if (is_pointer && origins.size() == 1) add_access(use, access, address);
    }
  }

  void add_access(CaptureUse& use, Instruction& access, Value* address) {
    using Operation = IntervalStep::Operation;
    const DataLayout& layout = job_.module->getDataLayout();
    APInt offset(64, 0);
    Value* base = address->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
    if (!offset.isSignedIntN(48)) return add_bytes(use, program_.any(64), {});
    const int64_t first = offset.getSExtValue();
    const IntervalProgram::Id start = ranges_.in_block(base, access.getParent());
    if (const auto* copy = dyn_cast<MemIntrinsic>(&access)) {
      // A negative length stands for a huge one.
      const IntervalProgram::Id length = ranges_.in_block(copy->getLength(), access.getParent());
      const IntervalProgram::Id within = program_.add(Operation::index, 64, {length});
      return add_bytes(use, program_.add(Operation::add, 64, {start, within}), {first, first});
    }
    Type* type = isa<StoreInst>(access)           ? access.getOperand(0)->getType()
                 : isa<AtomicCmpXchgInst>(access) ? access.getOperand(1)->getType()
                                                  : access.getType();
    const int64_t bytes = std::max<int64_t>(layout.getTypeStoreSize(type), 1);
    add_bytes(use, start, {first, first + bytes - 1});
  }

  static void add_bytes(CaptureUse& use, IntervalProgram::Id start, Interval offsets) {
    Interval& all = use.offsets.try_emplace(start, offsets).first->second;
    all = {std::min(all.low, offsets.low), std::max(all.high, offsets.high)};
  }

  IntervalProgram::Id all_bytes(const CaptureUse& use) {
    using Operation = IntervalStep::Operation;
    std::optional<IntervalProgram::Id> all;
    for (const auto& [start, offsets] : use.offsets) {
      const IntervalProgram::Id bytes = program_.add(Operation::add, 64, {start, program_.constant(64, offsets)});
      all = all ? program_.add(Operation::either, 64, {*all, bytes}) : bytes;
    }
    return all.value_or(program_.any(64));
  }

  const Job& job_;
  IntervalProgram program_;
  ValueRanges ranges_;
  std::map<uint32_t, CaptureUse> uses_;
};

} // namespace

Footprints find_footprints(const Job& job) { return FootprintFinder(job).run(); }

} // namespace candor::lower
