// The plan by which several work-items run one function together, as the lanes of a vector.
//
// Blocks are put in one order in which each loop is contiguous. A uniform branch stays a branch. At a varying one the
// lanes part: control goes to the earliest block where any lane is due, and the others wait until it gets to theirs.
// This is partial linearisation (Moll and Hack, PLDI 2018), with one rule added: a block is skipped if no lane is in
// it, so uniform code never runs for nobody.
#pragma once

#include "compiler/lower/cpu/shape.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <set>

namespace candor::lower {

/// Puts a function into the form that `LanePlan` needs: no switch, one return, and loops in LCSSA form with one entry,
/// one latch and one exit block.
void prepare_for_plan(Function& function);

/// The same for one that is to be vectorised, whose values also have to be scalar.
void prepare_for_lanes(Function& function);

class LanePlan {
public:
  struct Step {
    BasicBlock* block = nullptr; ///< null: the end of an iteration of `loop`
    Loop* loop = nullptr;
    bool others_wait = false;      ///< some lanes of this iteration may be due at a later step
    bool waited_for = false;       ///< lanes may wait here while earlier steps run
    bool may_be_empty = false;     ///< control may get here without any lane
    unsigned if_empty = 0;         ///< where it then goes on
    SmallVector<unsigned, 2> next; ///< for each successor of a uniform branch; one step after a varying branch
  };

  LanePlan(Function& function, ArrayRef<Shape> parameters);

  ArrayRef<Step> steps() const { return steps_; }
  unsigned step_of(const BasicBlock* block) const { return index_.at(block); }
  Loop* loop_of(const BasicBlock* block) const { return loops_.getLoopFor(block); }
  Shape shape(const Value* value) const;

  /// Whether lanes may leave a loop in different iterations.
  bool diverges(const Loop* loop) const { return divergent_.contains(loop); }

  /// Whether all lanes run a block together, each time that any does.
  bool is_converged(const BasicBlock* block) const;

  /// The loop that `block` is the exit of, if any.
  Loop* loop_left_at(const BasicBlock* block) const { return exits_.lookup(block); }

  /// Whether lanes may come to a block at different times, so that its phis collect their values lane by lane.
  bool collects(const BasicBlock* block) const;

private:
  using Waiting = std::set<unsigned>;

  void order_level(Loop* loop, BasicBlock* first);
  bool update_shapes();
  bool route();
  bool route_branch(unsigned index, const Waiting& others);
  unsigned go_on(Waiting due, std::optional<unsigned> with_lanes);

  DominatorTree dominators_;
  LoopInfo loops_;
  std::vector<Step> steps_;
  std::vector<Waiting> waiting_; ///< for each step, the later ones where lanes may be waiting
  DenseMap<const BasicBlock*, unsigned> index_;
  DenseMap<const Loop*, unsigned> ends_;
  DenseMap<const BasicBlock*, Loop*> exits_;
  DenseMap<const Value*, Shape> shapes_;
  SmallPtrSet<const Loop*, 8> divergent_;
};

} // namespace candor::lower
