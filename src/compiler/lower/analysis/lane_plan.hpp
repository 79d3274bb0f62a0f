// Divergence analysis, and the plan by which several work-items run one function together as the lanes of a vector.
//
// The blocks are put into one order, in which each loop is contiguous. A uniform branch stays a branch. At a varying
// branch the lanes diverge: control goes to the earliest block at which any lane is due, and the other lanes wait until
// control reaches their block. This is partial linearisation (Moll and Hack, PLDI 2018), with one more rule: a block
// without active lanes is skipped.
//
// A finished plan has these invariants:
// - Within one iteration of a loop, control only moves forward in the order of the steps.
// - Control never passes a step at which a lane is waiting.
// - No instruction runs with an empty mask. So a uniform load or store can run once, without a mask.
// - Lanes that leave a divergent loop wait at its only exit block, until all lanes have left.
// - A phi is varying if lanes may reach its block at different times, even if all its inputs are uniform.
#pragma once

#include "compiler/lower/analysis/shape.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <set>

namespace candor::lower {

/// Puts each function into the form that `LanePlan` needs: no switch, one return, and loops in LCSSA form with one
/// entry, one latch and one exit block.
void prepare_for_plan(Module& module);

/// Does the same for code that is to be vectorised, and also splits its vector values into scalars.
void prepare_for_vectorizing(Module& module);

class LanePlan {
public:
  struct Step {
    BasicBlock* block = nullptr; ///< This is null for the step that ends an iteration of `loop`.
    Loop* loop = nullptr;
    bool others_wait = false;  ///< Some lanes of this iteration may be due at a later step.
    bool waited_for = false;   ///< Lanes may wait here while earlier steps run.
    bool may_be_empty = false; ///< Control may arrive here without an active lane.
    unsigned if_empty = 0;     ///< In that case, control continues at this step.
    /// This has one step for each successor of a uniform branch, or a single step after a varying branch.
    SmallVector<unsigned, 2> next;
  };

  LanePlan(Function& function, ArrayRef<Shape> parameters);

  ArrayRef<Step> steps() const { return steps_; }
  unsigned step_of(const BasicBlock* block) const { return index_.at(block); }
  Loop* loop_of(const BasicBlock* block) const { return loops_.getLoopFor(block); }
  Shape shape(const Value* value) const;

  /// Returns whether lanes may leave a loop in different iterations.
  bool diverges(const Loop* loop) const { return divergent_.contains(loop); }

  /// Returns whether all lanes run a block together whenever any lane runs it.
  bool is_converged(const BasicBlock* block) const;

  /// Returns the loop that `block` is the exit of, if any.
  Loop* loop_left_at(const BasicBlock* block) const { return exits_.lookup(block); }

  /// Returns whether lanes may reach a block at different times, so that its phis must blend their values lane by lane.
  bool blends_phis(const BasicBlock* block) const;

private:
  using Waiting = std::set<unsigned>;

  void order_level(Loop* loop, BasicBlock* first);
  bool update_shapes();
  bool route();
  bool route_branch(unsigned index, const Waiting& others);
  unsigned advance(Waiting due, std::optional<unsigned> with_lanes);

  DominatorTree dominators_;
  LoopInfo loops_;
  std::vector<Step> steps_;
  std::vector<Waiting> waiting_; ///< For each step, this holds the later steps at which lanes may be waiting.
  DenseMap<const BasicBlock*, unsigned> index_;
  DenseMap<const Loop*, unsigned> ends_;
  DenseMap<const BasicBlock*, Loop*> exits_;
  DenseMap<const Value*, Shape> shapes_;
  SmallPtrSet<const Loop*, 8> divergent_;
};

} // namespace candor::lower
