#include "compiler/lower/passes/polling.hpp"

#include "compiler/lower/ir/origins.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <set>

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

/// What some values are computed from in one iteration of a loop.
struct Inputs {
  Inputs(const Loop& loop, ArrayRef<Value*> roots) {
    SmallSetVector<Value*, 16> values(roots.begin(), roots.end());
    for (size_t next = 0; next < values.size(); ++next) {
      auto* instruction = dyn_cast<Instruction>(values[next]);
      if (!instruction || !loop.contains(instruction)) continue;
      if (instruction->mayReadFromMemory()) reads.push_back(instruction);
      if (isa<PHINode>(instruction) && instruction->getParent() == loop.getHeader())
        carried.push_back(instruction);
      else
        values.insert_range(instruction->operand_values());
    }
  }

  SmallVector<Value*> carried; ///< These are phis of the loop's header.
  SmallVector<Instruction*> reads;
};

/// Returns whether some way round the loop leaves all of these phis as they were. It walks backwards from the header,
/// and follows the values that the phis get.
bool can_stall(const Loop& loop, const SmallVector<Value*>& phis) {
  constexpr size_t max_states = 1000;
  using State = std::pair<BasicBlock*, SmallVector<Value*>>; // The values are those at the start of the block.
  SmallVector<State> pending{{loop.getHeader(), phis}};
  std::set<State> seen;
  while (!pending.empty() && seen.size() < max_states) {
    const auto [block, values] = pending.pop_back_val();
    for (BasicBlock* before : predecessors(block)) {
      if (!loop.contains(before)) continue;
      const SmallVector<Value*> earlier(
          map_range(values, [&](Value* value) { return value->DoPHITranslation(block, before); }));
      if (!all_of(earlier, IsaPred<PHINode>)) continue;
      if (before == loop.getHeader() && earlier == phis) return true;
      if (before != loop.getHeader() && seen.emplace(before, earlier).second) pending.emplace_back(before, earlier);
    }
  }
  return false;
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
  const Inputs of_exits(loop, exits);
  const bool ends_by_memory = any_of(of_exits.reads, [&](Instruction* read) {
    return !isa<LoadInst>(read) || !closure_offset_of(job, *cast<LoadInst>(read));
  });
  if ((ends_by_memory && writes) || !can_stall(loop, of_exits.carried)) return;
  for (Instruction* read : ends_by_memory ? of_exits.reads : Inputs(loop, branches).reads) {
    auto* load = dyn_cast<LoadInst>(read);
    const std::optional<uint32_t> capture = load && load->isSimple() ? capture_accessed_by(job, *load) : std::nullopt;
    if (!capture || (!ends_by_memory && !written.contains(*capture))) continue;
    exits.push_back(load->getPointerOperand());
    if (can_stall(loop, Inputs(loop, exits).carried)) polled.insert(*capture);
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
