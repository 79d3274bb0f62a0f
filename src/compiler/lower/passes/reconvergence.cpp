#include "compiler/lower/passes/reconvergence.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {
namespace {

/// Returns whether the lanes of a sub-group have to run an instruction together.
bool needs_all_lanes(const Instruction& instruction) {
  const BuiltinInfo* builtin = builtin_info_of(instruction);
  return builtin && builtin->convergence != BuiltinInfo::Convergence::none;
}

bool may_release(const Instruction& instruction) {
  return (instruction.isAtomic() || instruction.isVolatile()) && !isa<LoadInst, FenceInst>(instruction);
}

class LoopExtender {
public:
  LoopExtender(Function& kernel, BasicBlock* header)
      : dominators_(kernel), post_dominators_(kernel), loops_(dominators_), loop_(*loops_.getLoopFor(header)) {}

  /// Handles the waiting loops inside this one too, and takes their headers out of `headers`.
  void extend(SmallSetVector<BasicBlock*, 8>& headers) {
    SmallVector<std::pair<BasicBlock*, BasicBlock*>> back_edges;
    for (const Loop* each : loop_.getLoopsInPreorder()) {
      if (!headers.remove(each->getHeader())) continue;
      for (BasicBlock* latch : predecessors(each->getHeader()))
        if (each->contains(latch)) back_edges.emplace_back(latch, each->getHeader());
    }
    if (any_of(loop_.blocks(), [](const BasicBlock* block) { return any_of(*block, needs_all_lanes); })) return;
    Instruction* end = find_end();
    if (!end) return;

    // The barrier keeps LLVM from giving each way into the join a copy of it, which would undo all this.
    BasicBlock* released = end->getParent();
    BasicBlock* after = released->splitBasicBlock(end);
    BasicBlock* join = BasicBlock::Create(end->getContext(), "", released->getParent(), after);
    released->getTerminator()->setSuccessor(0, join);
    IRBuilder<> builder(join);
    PHINode* way = builder.CreatePHI(builder.getInt32Ty(), 2);
    way->addIncoming(builder.getInt32(0), released);
    call_builtin(builder, Builtin::sub_group_barrier);
    SwitchInst* choice = builder.CreateSwitch(way, after);
    for (const auto& [latch, header] : back_edges) {
      BasicBlock* retry = BasicBlock::Create(end->getContext(), "", released->getParent(), join);
      IRBuilder<>(retry).CreateBr(join);
      latch->getTerminator()->replaceSuccessorWith(header, retry);
      choice->addCase(builder.getInt32(way->getNumIncomingValues()), header);
      way->addIncoming(builder.getInt32(way->getNumIncomingValues()), retry);
    }
  }

private:
  /// Returns the blocks that can follow the loop, up to `limit` or to an instruction that needs all lanes.
  SmallSetVector<BasicBlock*, 16> blocks_after(const BasicBlock* limit) const {
    SmallVector<BasicBlock*> exits;
    loop_.getUniqueExitBlocks(exits);
    SmallSetVector<BasicBlock*, 16> blocks(exits.begin(), exits.end());
    for (size_t next = 0; next < blocks.size(); ++next)
      if (blocks[next] != limit && is_own(blocks[next]) && none_of(*blocks[next], needs_all_lanes))
        blocks.insert_range(successors(blocks[next]));
    return blocks;
  }

  /// Returns whether a block runs only after the loop, in the same iteration of the loop around it.
  bool is_own(const BasicBlock* block) const {
    const Loop* outer = loop_.getParentLoop();
    return dominators_.dominates(loop_.getHeader(), block) && (!outer || outer->contains(block));
  }

  /// Returns the instruction after the last release in a block, or null. It stops where all lanes are needed.
  static Instruction* after_releases(BasicBlock& block) {
    Instruction* after = nullptr;
    for (Instruction& each : make_range(block.begin(), find_if(block, needs_all_lanes)))
      if (may_release(each)) after = each.getNextNode();
    return after;
  }

  /// Returns the first instruction that all lanes reach after the loop and its releases. Returns null if there is none,
  /// or if an instruction before it needs all lanes.
  Instruction* find_end() {
    BasicBlock* last = loop_.getHeader();
    for (BasicBlock* block : blocks_after(nullptr))
      if (last && is_own(block) && after_releases(*block))
        last = post_dominators_.findNearestCommonDominator(last, block);
    while (last && loops_.getLoopFor(last) != loop_.getParentLoop()) {
      const DomTreeNode* next = post_dominators_.getNode(last)->getIDom();
      last = next ? next->getBlock() : nullptr;
    }
    if (!last) return nullptr;
    for (const BasicBlock* block : blocks_after(last))
      if (block != last && (!is_own(block) || any_of(*block, needs_all_lanes))) return nullptr;
    if (is_own(last)) return after_releases(*last) ? after_releases(*last) : &last->front();

    SmallSetVector<BasicBlock*, 8> from_loop;
    for (BasicBlock* before : predecessors(last))
      if (is_own(before)) from_loop.insert(before);
    return from_loop.empty() ? nullptr : &SplitBlockPredecessors(last, from_loop.getArrayRef(), "")->front();
  }

  DominatorTree dominators_;
  PostDominatorTree post_dominators_;
  LoopInfo loops_;
  const Loop& loop_;
};

} // namespace

void reconverge_after_release(Job& job, ArrayRef<BasicBlock*> headers) {
  // Without phis, edges can be moved freely.
  run_passes(*job.module, "function(mergereturn,reg2mem)");
  for (SmallSetVector<BasicBlock*, 8> pending(headers.begin(), headers.end()); !pending.empty();) {
    BasicBlock* header = pending.front();
    LoopExtender(*job.kernel, header).extend(pending);
    pending.remove(header);
  }
}

} // namespace candor::lower
