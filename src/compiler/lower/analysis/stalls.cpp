#include "compiler/lower/analysis/stalls.hpp"

#include <llvm/ADT/SetVector.h>

#include <set>

namespace candor::lower {

LoopInputs::LoopInputs(const Loop& loop, ArrayRef<Value*> roots) {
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

/// This walks backwards from the header, and follows the values that the phis get.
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

} // namespace candor::lower
