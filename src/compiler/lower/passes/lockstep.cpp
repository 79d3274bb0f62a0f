#include "compiler/lower/passes/lockstep.hpp"

#include "compiler/lower/ir/origins.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/CFG.h>

namespace candor::lower {
namespace {

bool is_in_local_memory(const Job& job, Value* pointer) {
  return any_of(origins_of(job, pointer), std::mem_fn(&Origin::is_local));
}

/// Returns the loads that may run after a store, with no barrier between.
SmallVector<LoadInst*> loads_after(StoreInst& store) {
  SmallVector<LoadInst*> loads;
  SmallSetVector<Instruction*, 16> starts;
  starts.insert(store.getNextNode());
  for (size_t next = 0; next < starts.size(); ++next)
    for (Instruction* each = starts[next]; each && !is_barrier(*each); each = each->getNextNode()) {
      if (auto* load = dyn_cast<LoadInst>(each)) loads.push_back(load);
      if (!each->isTerminator()) continue;
      for (BasicBlock* successor : successors(each)) starts.insert(&successor->front());
    }
  return loads;
}

/// Returns the instructions that may run after a sub-group barrier, or before one, with no work-group barrier between.
SetVector<Instruction*> next_to_sub_group_barriers(Module& module, bool is_after) {
  SetVector<Instruction*> found;
  found.insert_range(calls_of(module, Builtin::sub_group_barrier));
  for (size_t next = 0; next < found.size(); ++next) {
    Instruction* each = found[next];
    if (builtin_of(*each) == Builtin::barrier) continue;
    if (Instruction* neighbour = is_after ? each->getNextNode() : each->getPrevNode())
      found.insert(neighbour);
    else if (is_after)
      for (BasicBlock* successor : successors(each)) found.insert(&successor->front());
    else
      for (BasicBlock* predecessor : predecessors(each->getParent())) found.insert(predecessor->getTerminator());
  }
  return found;
}

} // namespace

void keep_lockstep_order(Job& job) {
  // The lanes of a CPU's vector finish each instruction together.
  if (job.target->runs_group_on_one_thread() || calls_of(*job.module, Builtin::sub_group_barrier).empty()) return;
  const SetVector<Instruction*> after = next_to_sub_group_barriers(*job.module, /*is_after=*/true);
  const SetVector<Instruction*> before = next_to_sub_group_barriers(*job.module, /*is_after=*/false);
  for (StoreInst* store : all_of_type<StoreInst>(*job.kernel)) {
    if (store->isAtomic() || !is_in_local_memory(job, store->getPointerOperand())) continue;
    for (LoadInst* load : loads_after(*store)) {
      Value* address = load->getPointerOperand();
      if (load->isAtomic() || address == store->getPointerOperand() || !is_in_local_memory(job, address)) continue;
      if (!after.contains(store) && !before.contains(load)) continue;
      store->setVolatile(true);
      load->setVolatile(true);
    }
  }
}

} // namespace candor::lower
