#include "compiler/lower/checks/race_plan.hpp"

#include "compiler/lower/ir/linking.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallBitVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

namespace candor::lower {
namespace {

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

bool may_be_local(const Job& job, ArrayRef<Origin> origins) {
  const bool has_any = std::ranges::count(job.facts.captures, Capture::Kind::local_accessor, &Capture::kind) != 0;
  return any_of(origins, [&](const Origin& origin) {
    return origin.kind == Origin::Kind::local_accessor || origin.kind == Origin::Kind::local_memory ||
           (origin.kind == Origin::Kind::unknown && has_any);
  });
}

bool are_in_different_accessors(const Access& one, const Access& other) {
  const auto is_in_one = [](const Access& access) {
    return access.origins.size() == 1 && access.origins[0].kind == Origin::Kind::local_accessor;
  };
  return is_in_one(one) && is_in_one(other) && one.origins[0].capture != other.origins[0].capture;
}

/// Returns the logarithm of the largest cell that an access covers completely.
unsigned cell_shift_for(const Access& access) {
  constexpr Align largest = Align::Constant<16>();
  const auto* bytes = dyn_cast<ConstantInt>(access.bytes);
  return bytes ? Log2(commonAlignment(std::min(access.alignment, largest), bytes->getZExtValue())) : 0;
}

/// Returns, for each instruction that touches memory, the barriers that may be the last before it. The kernel's start
/// counts as one. Two accesses can race within a group only if they have one in common.
DenseMap<const Instruction*, SmallBitVector> preceding_barriers(const Job& job) {
  SmallVector<Instruction*> starts{&job.kernel->getEntryBlock().front()};
  for (CallInst* barrier : calls_of(*job.module, Builtin::barrier)) starts.push_back(barrier->getNextNode());
  DenseMap<const Instruction*, SmallBitVector> barriers;
  for (const auto& [number, first] : enumerate(starts)) {
    SmallSetVector<Instruction*, 16> runs;
    runs.insert(first);
    for (size_t next = 0; next < runs.size(); ++next)
      for (Instruction* each = runs[next]; each && builtin_of(*each) != Builtin::barrier; each = each->getNextNode()) {
        if (accessed_address(*each)) barriers.try_emplace(each, starts.size()).first->second.set(number);
        if (!each->isTerminator()) continue;
        for (BasicBlock* successor : successors(each)) runs.insert(&successor->front());
      }
  }
  return barriers;
}

void plan_local_races(Job& job, ArrayRef<Access> accesses, RacePlan& plan) {
  for (const Access& access : accesses)
    if (may_be_local(job, access.origins)) plan.local.push_back(&access);
  const DenseMap<const Instruction*, SmallBitVector> barriers = preceding_barriers(job);
  unsigned shift = UINT_MAX;
  for (const Access* access : plan.local) {
    const auto may_meet = [&](const Access* other) {
      return other->writes && !are_in_different_accessors(*access, *other) &&
             barriers.lookup(access->instruction).anyCommon(barriers.lookup(other->instruction));
    };
    if (none_of(plan.local, may_meet)) continue;
    plan.racing_local.push_back(access);
    shift = std::min(shift, cell_shift_for(*access));
  }
  if (!plan.racing_local.empty()) job.lowered.local_cell_shift = static_cast<int>(shift);
  plan.sees_all_local_writes = none_of(all_of_type<CallInst>(*job.kernel), [&](const CallInst* call) {
    return !isa<IntrinsicInst>(call) && !builtin_of(*call) && !is_placeholder(*call) &&
           !is_check_function(callee_of(*call)) && any_of(call->args(), [&](Value* value) {
             return value->getType()->isPointerTy() && may_be_local(job, origins_of(job, value));
           });
  });
}

/// An atomic counts as a read, since it races only with a plain write. A volatile access is taken to race on purpose.
void plan_global_races(Job& job, ArrayRef<Access> accesses, RacePlan& plan) {
  SmallVector<const Access*> candidates;
  std::map<uint32_t, RacingCapture> captures;
  for (const Access& access : accesses) {
    if (access.origins.size() != 1 || access.origins[0].kind > Origin::Kind::accessor ||
        access.instruction->isVolatile())
      continue;
    candidates.push_back(&access);
    const uint32_t index = access.origins[0].capture;
    RacingCapture& capture = captures.try_emplace(index, index, UINT_MAX).first->second;
    capture.cell_shift = std::min(capture.cell_shift, cell_shift_for(access));
    capture.written |= access.writes && !access.instruction->isAtomic();
  }
  if (!(job.request.variant.checks & abi::check_aliases))
    std::erase_if(captures, [](const auto& each) { return !each.second.written; });
  for (const Access* access : candidates)
    if (const auto found = captures.find(access->origins[0].capture); found != captures.end())
      plan.racing_global.emplace_back(access, found->second.cell_shift);
  append_range(job.lowered.racing_captures, make_second_range(captures));
}

} // namespace

RacePlan::RacePlan(Job& job, ArrayRef<Access> accesses) {
  const uint32_t checks = job.request.variant.checks;
  if (job.waits || orders_by_atomics(*job.kernel)) return;
  if ((checks & abi::check_local_races) && job.facts.kind == KernelKind::nd_range)
    plan_local_races(job, accesses, *this);
  if (checks & abi::check_global_races) plan_global_races(job, accesses, *this);
  by_sub_group = any_of(instructions(*job.kernel), [](const Instruction& instruction) {
    const BuiltinInfo* builtin = builtin_info_of(instruction);
    return builtin && builtin->convergence == BuiltinInfo::Convergence::sub_group;
  });
}

} // namespace candor::lower
