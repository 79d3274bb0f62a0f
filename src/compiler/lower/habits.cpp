// What the variant promises of the kernel's arguments becomes constants, narrow loads and aliasing scopes.
#include "compiler/lower/checks/origins.hpp"
#include "compiler/lower/steps.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include <map>

namespace candor::lower {
namespace {

/// The loads of whole words from the closure, by their offsets.
std::multimap<uint64_t, LoadInst*> words_read(Job& job) {
  std::multimap<uint64_t, LoadInst*> words;
  for (LoadInst* load : all_of_type<LoadInst>(*job.kernel)) {
    if (!load->isSimple() || !(load->getType()->isIntegerTy(64) || load->getType()->isPointerTy())) continue;
    if (const std::optional<uint64_t> offset = closure_offset_of(job, *load)) words.emplace(*offset, load);
  }
  return words;
}

void use_values(Job& job) {
  const Habits& habits = job.request.variant.habits;
  const KernelFacts& facts = job.facts;
  MDBuilder metadata(job.module->getContext());
  for (const auto& [offset, load] : words_read(job)) {
    IRBuilder<> builder(load);
    if (load->getType()->isPointerTy()) {
      if (habits.aligned && std::ranges::count(facts.captures, offset, &Capture::offset) != 0)
        load->setMetadata(
            LLVMContext::MD_align,
            MDNode::get(load->getContext(), metadata.createConstant(builder.getInt64(Habits::alignment))));
      continue;
    }
    const auto position_in = [&](const std::vector<uint32_t>& offsets) {
      return is_contained(offsets, offset) ? static_cast<size_t>(find(offsets, offset) - offsets.begin()) : SIZE_MAX;
    };
    if (const size_t i = position_in(facts.local_shapes);
        i < habits.local_shapes.size() && habits.local_shapes[i] != 0) {
      replace(*load, builder.getInt64(habits.local_shapes[i] - 1));
    } else if (const size_t bit = position_in(facts.integers); bit < Habits::mask_bits && (habits.small >> bit & 1)) {
      LoadInst* low = builder.CreateAlignedLoad(builder.getInt32Ty(), load->getPointerOperand(), load->getAlign());
      low->setMetadata(LLVMContext::MD_range, metadata.createRange(APInt(32, 0), APInt::getSignMask(32)));
      replace(*load, builder.CreateZExt(low, load->getType(), "", /*IsNonNeg=*/true));
    }
  }
}

/// Memory that nothing else in the kernel reaches has a region of its own: the index of its capture. The rest that the
/// captures reach has one for all, and so has local memory.
class Regions {
public:
  explicit Regions(Job& job) : job_(job), shared_(job.facts.captures.size()), local_(shared_ + 1) {}

  void apply() {
    SmallVector<std::pair<Instruction*, unsigned>> accesses;
    SmallDenseSet<unsigned> used;
    SmallDenseSet<unsigned> written;
    bool sees_all_writes = true;
    for (Instruction& instruction : instructions(*job_.kernel)) {
      Value* address = address_of(instruction);
      const SmallVector<Origin, 2> origins = address ? origins_of(job_, address) : SmallVector<Origin, 2>();
      const std::optional<unsigned> only = origins.size() == 1 ? region_of(origins[0]) : std::nullopt;
      if (only && !isa<MemIntrinsic>(instruction)) {
        accesses.emplace_back(&instruction, *only);
        used.insert(*only);
      }
      if (!instruction.mayWriteToMemory() || is_harmless(instruction)) continue;
      sees_all_writes &= address && !is_contained(origins, Origin{}) && !orders_memory(instruction);
      for (const Origin& origin : origins)
        if (const std::optional<unsigned> region = region_of(origin)) written.insert(*region);
    }

    LLVMContext& context = job_.module->getContext();
    MDBuilder metadata(context);
    MDNode* domain = metadata.createAnonymousAliasScopeDomain();
    std::map<unsigned, Metadata*> scopes;
    for (const unsigned region : used) scopes[region] = metadata.createAnonymousAliasScope(domain);
    for (const auto& [access, region] : accesses) {
      SmallVector<Metadata*> others;
      for (const auto& [other, scope] : scopes)
        if (other != region) others.push_back(scope);
      add(*access, LLVMContext::MD_alias_scope, MDNode::get(context, scopes[region]));
      add(*access, LLVMContext::MD_noalias, MDNode::get(context, others));
      const auto* load = dyn_cast<LoadInst>(access);
      if (load && load->isSimple() && sees_all_writes && region != local_ && !written.contains(region))
        access->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
    }
  }

private:
  /// Of a copy, its target.
  static Value* address_of(Instruction& instruction) {
    if (auto* change = dyn_cast<AtomicRMWInst>(&instruction)) return change->getPointerOperand();
    if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) return swap->getPointerOperand();
    if (auto* copy = dyn_cast<MemIntrinsic>(&instruction)) return copy->getRawDest();
    return getLoadStorePointerOperand(&instruction);
  }

  /// It writes nothing that a pointer can reach, and shows only writes of this kernel.
  static bool is_harmless(const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    const auto* fence = dyn_cast<FenceInst>(&instruction);
    return (fence && callee_of(*fence->getNextNode()).ends_with("_barrier")) ||
           (call && (callee_of(*call).ends_with("_barrier") || call->onlyAccessesInaccessibleMemory() ||
                     call->isLifetimeStartOrEnd()));
  }

  /// Through it, the kernel may come to see what the host or another kernel writes while it runs.
  static bool orders_memory(const Instruction& instruction) {
    const auto* change = dyn_cast<AtomicRMWInst>(&instruction);
    return instruction.isAtomic() && !(change && change->getOrdering() == AtomicOrdering::Monotonic);
  }

  std::optional<unsigned> region_of(const Origin& origin) const {
    if (origin.kind == Origin::Kind::local_memory) return local_;
    if (origin.kind != Origin::Kind::pointer && origin.kind != Origin::Kind::accessor) return std::nullopt;
    return origin.capture < Habits::mask_bits && (job_.request.variant.habits.apart >> origin.capture & 1)
               ? origin.capture
               : shared_;
  }

  static void add(Instruction& access, unsigned kind, MDNode* scopes) {
    access.setMetadata(kind, MDNode::concatenate(access.getMetadata(kind), scopes));
  }

  Job& job_;
  unsigned shared_;
  unsigned local_;
};

} // namespace

void use_habits(Job& job) {
  if (job.request.variant.habits == Habits()) return;
  Regions(job).apply();
  use_values(job);
}

} // namespace candor::lower
