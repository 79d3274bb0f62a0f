#include "compiler/lower/passes/polling.hpp"

#include "compiler/lower/analysis/stalls.hpp"
#include "compiler/lower/ir/origins.hpp"

#include <llvm/IR/Dominators.h>

namespace candor::lower {
namespace {

using Captures = SmallDenseSet<uint32_t>;

/// Returns the capture through which an instruction reaches global memory, if there is exactly one.
std::optional<uint32_t> capture_accessed_by(const Job& job, Instruction& instruction) {
  Value* address = accessed_address(instruction);
  const SmallVector<Origin, 2> origins = address ? origins_of(job, address) : SmallVector<Origin, 2>();
  if (origins.size() != 1 || !is_contained({Origin::Kind::pointer, Origin::Kind::accessor}, origins[0].kind))
    return std::nullopt;
  return origins[0].capture;
}

/// Adds the captures that a loop polls. If its end depends on memory, the loop must write nothing, and then it may be
/// waiting for the host. Otherwise it must branch on memory that the kernel writes.
void find_polled(const Job& job, const Loop& loop, const Captures& written, Captures& polled) {
  SmallVector<Value*> exits;
  SmallVector<Value*> branches;
  bool writes = false;
  for (BasicBlock* block : loop.blocks()) {
    Instruction* end = block->getTerminator();
    if (end->getNumSuccessors() > 1) (loop.isLoopExiting(block) ? exits : branches).push_back(end->getOperand(0));
    writes |= any_of(*block, [](Instruction& each) { return !isa<LoadInst>(each) && accessed_address(each); });
  }
  const LoopInputs of_exits(loop, exits);
  const bool ends_by_memory = any_of(of_exits.reads, [&](Instruction* read) {
    return !isa<LoadInst>(read) || !closure_offset_of(job, *cast<LoadInst>(read));
  });
  if ((ends_by_memory && writes) || !can_stall(loop, of_exits.carried)) return;
  for (Instruction* read : ends_by_memory ? of_exits.reads : LoopInputs(loop, branches).reads) {
    auto* load = dyn_cast<LoadInst>(read);
    const std::optional<uint32_t> capture = load && load->isSimple() ? capture_accessed_by(job, *load) : std::nullopt;
    if (!capture || (!ends_by_memory && !written.contains(*capture))) continue;
    exits.push_back(load->getPointerOperand());
    if (can_stall(loop, LoopInputs(loop, exits).carried)) polled.insert(*capture);
    exits.pop_back();
  }
}

} // namespace

void make_polling_volatile(Job& job) {
  // Where one thread runs a group, volatile accesses would be slow, and the other work-items might never run anyway.
  if (job.target->runs_group_on_one_thread() || !has_loops(*job.kernel)) return;
  Captures read;
  Captures written;
  for (Instruction& instruction : instructions(*job.kernel))
    if (const std::optional<uint32_t> capture = capture_accessed_by(job, instruction))
      (isa<LoadInst>(instruction) ? read : written).insert(*capture);

  const DominatorTree dominators(*job.kernel);
  const LoopInfo loops(dominators);
  Captures polled;
  for (const Loop* loop : loops.getLoopsInPreorder()) find_polled(job, *loop, written, polled);
  if (polled.empty()) return;

  for (Instruction& instruction : instructions(*job.kernel)) {
    const std::optional<uint32_t> capture = capture_accessed_by(job, instruction);
    if (!capture || !(polled.contains(*capture) || (read.contains(*capture) && written.contains(*capture)))) continue;
    if (auto* load = dyn_cast<LoadInst>(&instruction); load && load->isSimple()) load->setVolatile(true);
    if (auto* store = dyn_cast<StoreInst>(&instruction); store && store->isSimple()) store->setVolatile(true);
  }
}

} // namespace candor::lower
