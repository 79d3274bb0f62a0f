#include "compiler/lower/passes/alias_scopes.hpp"

#include "compiler/lower/ir/origins.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

#include <map>

namespace candor::lower {
namespace {

/// Divides memory into regions, and gives each access the alias scope of its region. Where the memory of two regions
/// overlaps, the kernel writes to neither.
///
/// A capture with a footprint and the `no_alias` assumption has a region of its own, with the capture's number. The
/// other captures with footprints share one region, and local memory has one. A capture without a footprint may reach
/// any region but local memory, wherever it points: `array - lower_bound` may well point into another array.
class Regions {
public:
  explicit Regions(Job& job) : job_(job) {}

  void apply() {
    for (Instruction& instruction : instructions(*job_.kernel)) note(instruction);

    LLVMContext& context = job_.module->getContext();
    MDBuilder metadata(context);
    MDNode* domain = metadata.createAnonymousAliasScopeDomain();
    std::map<unsigned, Metadata*> scopes;
    for (const auto& [access, region] : accesses_)
      if (!scopes.contains(region)) scopes[region] = metadata.createAnonymousAliasScope(domain);
    for (const auto& [access, region] : accesses_) {
      SmallVector<Metadata*> others;
      for (const auto& [other, scope] : scopes)
        if (!may_overlap(region, other)) others.push_back(scope);
      add(*access, LLVMContext::MD_alias_scope, MDNode::get(context, scopes[region]));
      add(*access, LLVMContext::MD_noalias, MDNode::get(context, others));
      if (const auto* load = dyn_cast<LoadInst>(access); load && load->isSimple() && is_constant(region))
        access->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(context, {}));
    }
  }

private:
  enum : unsigned { shared = ArgumentAssumptions::mask_bits, anywhere, local };

  void note(Instruction& instruction) {
    Value* address = accessed_address(instruction);
    const SmallVector<Origin, 2> origins = address ? origins_of(job_, address) : SmallVector<Origin, 2>();
    const std::optional<unsigned> only = origins.size() == 1 ? region_of(origins[0]) : std::nullopt;
    if (only && !isa<MemIntrinsic>(instruction)) accesses_.emplace_back(&instruction, *only);

    const bool is_local = !origins.empty() && all_of(origins, std::mem_fn(&Origin::is_local));
    if (!is_local && may_synchronize(instruction)) written_.insert(anywhere);
    if (!writes_memory(instruction)) return;
    if (origins.empty() || is_contained(origins, Origin{})) written_.insert(anywhere);
    for (const Origin& origin : origins)
      if (const std::optional<unsigned> region = region_of(origin)) written_.insert(*region);
  }

  static bool writes_memory(const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    if (!call) return instruction.mayWriteToMemory() && !isa<LoadInst, FenceInst>(instruction);
    return call->mayWriteToMemory() && !call->onlyAccessesInaccessibleMemory() && !call->isLifetimeStartOrEnd() &&
           !is_barrier(*call);
  }

  /// Returns whether a value is really used. Expanding an atomic built-in leaves conversions of its result even if
  /// nothing uses those.
  static bool is_used(const Value& value) {
    return any_of(value.users(), [](const User* user) { return !isa<CastInst>(user) || is_used(*user); });
  }

  /// Returns whether the instruction may synchronise with the host or another kernel, which could then change memory
  /// that this kernel reads. Programs from CUDA often poll with only a relaxed atomic or a volatile load, so those
  /// count too.
  bool may_synchronize(const Instruction& instruction) const {
    if (const auto* fence = dyn_cast<FenceInst>(&instruction))
      return fence->getSyncScopeID() == SyncScope::System || fence->getSyncScopeID() == job_.device_scope();
    if (const auto* change = dyn_cast<AtomicRMWInst>(&instruction))
      return change->getOrdering() != AtomicOrdering::Monotonic || is_used(*change);
    return instruction.isAtomic() || instruction.isVolatile();
  }

  std::optional<unsigned> region_of(const Origin& origin) const {
    if (origin.kind == Origin::Kind::local_memory) return local;
    if (origin.kind != Origin::Kind::pointer && origin.kind != Origin::Kind::accessor) return std::nullopt;
    if (std::ranges::count(job_.lowered.footprints.captures, origin.capture, &Footprint::capture) == 0) return anywhere;
    return job_.request.variant.assumptions.no_alias >> origin.capture & 1 ? origin.capture : shared;
  }

  static bool may_overlap(unsigned a, unsigned b) {
    return a == b || (a != local && b != local && (a == anywhere || b == anywhere));
  }

  bool is_constant(unsigned region) const {
    return region != local && none_of(written_, [&](unsigned written) { return may_overlap(region, written); });
  }

  static void add(Instruction& access, unsigned kind, MDNode* scopes) {
    access.setMetadata(kind, MDNode::concatenate(access.getMetadata(kind), scopes));
  }

  Job& job_;
  SmallVector<std::pair<Instruction*, unsigned>> accesses_;
  SmallDenseSet<unsigned> written_;
};

} // namespace

void add_alias_scopes(Job& job) {
  Footprints& footprints = job.lowered.footprints;
  Regions(job).apply();
  // The runtime has nothing to check unless two captures could conflict.
  if (footprints.captures.size() < 2 || none_of(footprints.captures, std::mem_fn(&Footprint::written))) footprints = {};
}

} // namespace candor::lower
