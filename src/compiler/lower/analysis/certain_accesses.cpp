#include "compiler/lower/analysis/certain_accesses.hpp"

#include "compiler/lower/analysis/exact_values.hpp"
#include "compiler/lower/ir/origins.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

namespace candor::lower {
namespace {

/// The first launch with new arguments evaluates the accesses, so a large kernel gets only its first ones.
constexpr size_t max_access_families = 24;
constexpr unsigned max_examined_accesses = 256;

class CertainAccessFinder {
public:
  explicit CertainAccessFinder(const Job& job) : job_(job), exact_(job, program_) {}

  AccessModel run() {
    for (Instruction& instruction : instructions(*job_.kernel)) {
      if (auto* copy = dyn_cast<MemTransferInst>(&instruction)) note(instruction, copy->getRawSource(), false);
      if (Value* address = accessed_address(instruction)) note(instruction, address, !isa<LoadInst>(instruction));
    }
    for (const auto& [key, family] : families_) {
      add(key, family.lowest);
      if (family.highest.instruction != family.lowest.instruction) add(key, family.highest);
    }
    list_inputs();
    return std::move(model_);
  }

private:
  struct Site {
    Instruction* instruction;
    Value* address;
    int64_t addend;
    uint32_t bytes;
    bool writes;
  };

  /// Accesses that are made together, at constant distances from each other. Only the outermost two can be the first
  /// to leave their array.
  struct Family {
    Site lowest;
    Site highest;
  };

  /// The capture, the steps of the variable part of the offset and of the condition, and their variables.
  using Key = std::tuple<uint32_t, IntervalProgram::Id, IntervalProgram::Id, uint32_t>;

  uint32_t size_of(Instruction& access) const {
    if (const auto* copy = dyn_cast<MemIntrinsic>(&access)) {
      const auto* length = dyn_cast<ConstantInt>(copy->getLength());
      return length ? length->getLimitedValue(UINT32_MAX) : 0;
    }
    Type* type = isa<LoadInst, StoreInst>(access) ? getLoadStoreType(&access) : access.getOperand(1)->getType();
    return job_.module->getDataLayout().getTypeStoreSize(type);
  }

  void note(Instruction& access, Value* address, bool writes) {
    ScalarEvolution& scalars = exact_.evolution.scalars;
    const SmallVector<Origin, 2> origins = origins_of(job_, address);
    if (origins.size() != 1 || !is_contained({Origin::Kind::pointer, Origin::Kind::accessor}, origins[0].kind) ||
        size_of(access) == 0 || families_.size() == max_access_families || ++examined_ > max_examined_accesses)
      return;
    APInt addend(64, 0);
    const SCEV* start = exact_.as_seen_by(
        access, address->stripAndAccumulateConstantOffsets(job_.module->getDataLayout(), addend, true));
    const auto* base = dyn_cast<SCEVUnknown>(scalars.getPointerBase(start));
    if (!base || !isa<LoadInst, IntToPtrInst>(base->getValue()) || !addend.isSignedIntN(48)) return;
    const std::optional<Exact> offset = exact_.of(scalars.removePointerBase(start));
    const std::optional<Exact> reached = offset ? exact_.reaches(access.getParent()) : std::nullopt;
    if (!offset || !reached) return;
    const uint32_t variables = offset->variables | reached->variables;
    if ((variables & ~exact_.variables_in(access.getParent())) != 0) return;

    const Site site{&access, address, addend.getSExtValue(), size_of(access), writes};
    const Key key{origins[0].capture, offset->id, reached->id, variables};
    Family& family = families_.try_emplace(key, Family{site, site}).first->second;
    // Of a read and a write of the same bytes, the write is the one to tell of.
    if (std::pair(site.addend, !writes) < std::pair(family.lowest.addend, !family.lowest.writes)) family.lowest = site;
    if (std::pair(site.addend + site.bytes, writes) >
        std::pair(family.highest.addend + family.highest.bytes, family.highest.writes))
      family.highest = site;
  }

  void add(const Key& key, const Site& site) {
    const auto [capture, start, condition, variables] = key;
    const IntervalProgram::Id addend = program_.constant(64, {site.addend, site.addend});
    const std::optional<uint16_t> reached = program_.emit(condition, model_.steps);
    const std::optional<uint16_t> offset = program_.emit(
        site.addend == 0 ? start : program_.add(IntervalStep::Operation::add, 64, {start, addend}), model_.steps);
    if (!offset || !reached) return;
    model_.accesses.push_back({capture, *offset, *reached, variables, site.bytes,
                               element_bytes(site.address, site.bytes, job_.module->getDataLayout()), site.writes,
                               place_of(*site.instruction)});
  }

  void list_inputs() {
    std::set<uint32_t> words;
    for (const IntervalStep& step : model_.steps)
      if (step.operation == IntervalStep::Operation::argument)
        words.insert({static_cast<uint32_t>(alignDown(step.immediate.low, 8)),
                      static_cast<uint32_t>(alignDown(step.immediate.low + step.bits / 8 - 1, 8))});
    for (const CertainAccess& access : model_.accesses)
      words.insert(alignDown(abi::closure_offset + job_.facts.captures[access.capture].offset, 8));
    model_.inputs.assign(words.begin(), words.end());
  }

  const Job& job_;
  IntervalProgram program_;
  ExactValues exact_;
  MapVector<Key, Family> families_;
  unsigned examined_ = 0;
  AccessModel model_;
};

} // namespace

AccessModel find_certain_accesses(const Job& job) {
  return job.leader_only ? AccessModel() : CertainAccessFinder(job).run();
}

} // namespace candor::lower
