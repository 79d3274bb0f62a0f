#include "compiler/lower/passes/lockstep.hpp"

#include "compiler/lower/ir/origins.hpp"

#include <llvm/ADT/SetVector.h>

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

} // namespace

void keep_lockstep_order(Job& job) {
  // The lanes of a CPU's vector finish each instruction together.
  if (job.target->runs_group_on_one_thread() || calls_of(*job.module, Builtin::sub_group_barrier).empty()) return;
  for (StoreInst* store : all_of_type<StoreInst>(*job.kernel)) {
    if (store->isAtomic() || !is_in_local_memory(job, store->getPointerOperand())) continue;
    for (LoadInst* load : loads_after(*store)) {
      Value* address = load->getPointerOperand();
      if (load->isAtomic() || address == store->getPointerOperand() || !is_in_local_memory(job, address)) continue;
      store->setVolatile(true);
      load->setVolatile(true);
    }
  }
}

} // namespace candor::lower
