#include "compiler/lower/analysis/lane_plan.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace candor::lower {

void prepare_for_vectorizing(Module& module) {
  run_passes(module, "function(scalarizer<load-store>)");
  // Hints that hold for one work-item say nothing of a vector of them.
  for (IntrinsicInst* hint : all_of_type<IntrinsicInst>(module))
    if (hint->isAssumeLikeIntrinsic() && hint->getType()->isVoidTy()) hint->eraseFromParent();
  prepare_for_plan(module);
}

void prepare_for_plan(Module& module) {
  run_passes(module, "function(lower-switch)");
  for (UnreachableInst* end : all_of_type<UnreachableInst>(module)) {
    Type* result = end->getFunction()->getReturnType();
    ReplaceInstWithInst(
        end, ReturnInst::Create(end->getContext(), result->isVoidTy() ? nullptr : Constant::getNullValue(result)));
  }
  run_passes(module, "function(unreachableblockelim,mergereturn,fix-irreducible,loop-simplify,"
                     "unify-loop-exits,adce,loop-simplify,lcssa)");
}

LanePlan::LanePlan(Function& function, ArrayRef<Shape> parameters) : dominators_(function), loops_(dominators_) {
  for (const Argument& argument : function.args()) shapes_[&argument] = parameters[argument.getArgNo()];
  order_level(nullptr, &function.getEntryBlock());
  // Shapes decide where lanes diverge, and where they reconverge decides the shapes of phis. Both only ever become less
  // uniform, so the iteration ends.
  do {
    while (update_shapes()) {
    }
    while (!route()) {
    }
  } while (update_shapes());
}

Shape LanePlan::shape(const Value* value) const {
  return isa<Instruction, Argument>(value) ? shapes_.lookup(value) : Shape{Shape::uniform};
}

bool LanePlan::is_converged(const BasicBlock* block) const {
  const Loop* loop = loop_of(block);
  return !steps_[step_of(block)].others_wait && (!loop || (!diverges(loop) && is_converged(loop->getLoopPreheader())));
}

bool LanePlan::blends_phis(const BasicBlock* block) const {
  if (const Loop* left = loop_left_at(block)) return diverges(left);
  return steps_[step_of(block)].waited_for && !block->getUniquePredecessor();
}

/// Appends the body of a loop, or of the function, in reverse post-order. An inner loop counts as one block.
void LanePlan::order_level(Loop* loop, BasicBlock* first) {
  SmallVector<BasicBlock*> post_order;
  SmallPtrSet<BasicBlock*, 32> seen;
  const auto visit = [&](auto& self, BasicBlock* block) -> void {
    if (!block || (loop && !loop->contains(block)) || !seen.insert(block).second) return;
    if (const Loop* inner = loop_of(block); inner != loop)
      self(self, inner->getUniqueExitBlock());
    else
      for (BasicBlock* successor : reverse(successors(block))) self(self, successor);
    post_order.push_back(block);
  };
  visit(visit, first);

  for (BasicBlock* block : reverse(post_order)) {
    Loop* inner = loop_of(block);
    if (inner == loop) {
      index_[block] = steps_.size();
      steps_.push_back({.block = block, .loop = loop});
      continue;
    }
    if (!inner->isLoopSimplifyForm() || (!inner->getUniqueExitBlock() && !inner->hasNoExitBlocks()))
      fail_at(*block->getTerminator(), Report(Code::build_failed, "a loop cannot be put into a form that vectorises"));
    order_level(inner, block);
    ends_[inner] = steps_.size();
    steps_.push_back({.loop = inner});
    if (const BasicBlock* exit = inner->getUniqueExitBlock()) exits_[exit] = inner;
  }
}

bool LanePlan::update_shapes() {
  bool changed = false;
  const auto shape_of = [this](const Value* value) { return shape(value); };
  for (const Step& step : steps_) {
    if (!step.block) continue;
    for (const Instruction& instruction : make_range(step.block->begin(), step.block->getTerminator()->getIterator())) {
      Shape found = shape(&instruction);
      if (!isa<PHINode>(instruction))
        found = meet(found, derive_shape(instruction, shape_of));
      else if (blends_phis(step.block))
        found = {Shape::varying};
      else
        for (const Value* incoming : instruction.operand_values()) found = meet(found, shape(incoming));
      changed |= std::exchange(shapes_[&instruction], found) != found;
    }
  }
  return changed;
}

/// Returns the earliest step in `due`, which runs next, and leaves the lanes of the other steps waiting. `with_lanes`
/// is a step that is known to have active lanes.
unsigned LanePlan::advance(Waiting due, std::optional<unsigned> with_lanes) {
  const unsigned next = due.extract(due.begin()).value();
  for (const unsigned later : due) steps_[later].waited_for = true;
  steps_[next].may_be_empty |= next != with_lanes;
  waiting_[next].merge(due);
  return next;
}

/// Chooses the steps that follow a branch. Returns false if it finds that the branch makes its loop diverge.
bool LanePlan::route_branch(unsigned index, const Waiting& others) {
  Step& step = steps_[index];
  const auto* branch = dyn_cast<BranchInst>(step.block->getTerminator());
  if (!branch) return true;
  const bool parts = branch->isConditional() && !shape(branch->getCondition()).is_uniform();

  Waiting all_due = others;
  for (const BasicBlock* successor : successors(branch)) {
    const bool ends_iteration = step.loop && (successor == step.loop->getHeader() || !step.loop->contains(successor));
    if (ends_iteration && !diverges(step.loop)) {
      if (parts || !others.empty()) {
        divergent_.insert(step.loop);
        return false;
      }
      step.next.push_back(step_of(successor));
      continue;
    }
    const unsigned target = ends_iteration ? ends_.at(step.loop) : step_of(successor);
    all_due.insert(target);
    if (parts) continue;
    Waiting due = others;
    due.insert(target);
    step.next.push_back(advance(std::move(due), target));
  }
  if (parts) step.next.push_back(advance(std::move(all_due), std::nullopt));
  return true;
}

/// Chooses the successors of all steps. Returns false if it has found another divergent loop, and must start again.
bool LanePlan::route() {
  waiting_.assign(steps_.size(), {});
  for (Step& step : steps_) step = {.block = step.block, .loop = step.loop};

  for (unsigned index = 0; index < steps_.size(); ++index) {
    Step& step = steps_[index];
    if (!step.block) continue;
    Waiting others = std::move(waiting_[index]);
    // The lanes outside a loop wait until the loop has ended.
    if (step.loop && step.block == step.loop->getHeader()) {
      if (const BasicBlock* exit = step.loop->getUniqueExitBlock()) waiting_[step_of(exit)] = others;
      others.clear();
    }
    step.others_wait = !others.empty();
    step.may_be_empty &= step.others_wait;
    if (step.may_be_empty) step.if_empty = advance(others, std::nullopt);
    if (!route_branch(index, others)) return false;
  }
  return true;
}

} // namespace candor::lower
