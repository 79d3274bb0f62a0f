// Finds the comparisons of integers that are known to hold at a place in a function.
#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/IR/Dominators.h>

#include <deque>

namespace candor::lower {

/// A list of comparisons that hold. The empty list is a null pointer.
struct Condition {
  CmpInst::Predicate predicate;
  Value* left;
  Value* right;
  const Condition* outer;
};

/// The lists that this class returns live as long as the object.
class PathConditions {
public:
  explicit PathConditions(Function& function) : dominators_(function) {}

  /// Returns the conditions that hold throughout a block.
  const Condition* in(const BasicBlock* block);
  /// Returns the conditions that hold when control takes an edge.
  const Condition* on_edge(const BasicBlock* from, const BasicBlock* to);

  /// Adds to `outer` what follows if the boolean `test` has the value `holds`.
  const Condition* given(Value* test, bool holds, const Condition* outer);

  bool is_back_edge(const BasicBlock* from, const BasicBlock* to) const { return dominators_.dominates(to, from); }

private:
  DominatorTree dominators_;
  std::deque<Condition> conditions_;
  DenseMap<const BasicBlock*, const Condition*> in_blocks_;
  DenseMap<std::tuple<Value*, unsigned, const Condition*>, const Condition*> given_;
};

} // namespace candor::lower
