#include "compiler/lower/analysis/conditions.hpp"

#include <llvm/IR/PatternMatch.h>

namespace candor::lower {

const Condition* PathConditions::in(const BasicBlock* block) {
  SmallVector<const DomTreeNode*> missing;
  for (const DomTreeNode* node = dominators_.getNode(block);
       node && node->getIDom() && !in_blocks_.contains(node->getBlock()); node = node->getIDom())
    missing.push_back(node);
  for (const DomTreeNode* node : reverse(missing)) {
    const BasicBlock* parent = node->getIDom()->getBlock();
    const BasicBlock* child = node->getBlock();
    const bool by_one_edge =
        is_contained(successors(parent), child) && dominators_.dominates(BasicBlockEdge(parent, child), child);
    const Condition* known = by_one_edge ? on_edge(parent, child) : in_blocks_.lookup(parent);
    in_blocks_[child] = known;
  }
  return in_blocks_.lookup(block);
}

const Condition* PathConditions::on_edge(const BasicBlock* from, const BasicBlock* to) {
  const auto* branch = dyn_cast<BranchInst>(from->getTerminator());
  if (!branch || !branch->isConditional() || branch->getSuccessor(0) == branch->getSuccessor(1)) return in(from);
  return given(branch->getCondition(), branch->getSuccessor(0) == to, in(from));
}

const Condition* PathConditions::given(Value* test, bool holds, const Condition* outer) {
  using namespace PatternMatch;
  const std::tuple key{test, unsigned{holds}, outer};
  if (const auto known = given_.find(key); known != given_.end()) return known->second;

  const Condition* result = outer;
  Value* a = nullptr;
  Value* b = nullptr;
  if (match(test, m_Not(m_Value(a)))) {
    result = given(a, !holds, outer);
  } else if (holds ? match(test, m_LogicalAnd(m_Value(a), m_Value(b)))
                   : match(test, m_LogicalOr(m_Value(a), m_Value(b)))) {
    result = given(b, holds, given(a, holds, outer));
  } else if (const auto* comparison = dyn_cast<ICmpInst>(test)) {
    const CmpInst::Predicate predicate = holds ? comparison->getPredicate() : comparison->getInversePredicate();
    Value* left = comparison->getOperand(0);
    Value* right = comparison->getOperand(1);
    // LLVM turns `a >= 0 && b >= 0` into one test of `a | b`.
    const bool sign_is_clear = (predicate == CmpInst::ICMP_SGT && match(right, m_AllOnes())) ||
                               (predicate == CmpInst::ICMP_SGE && match(right, m_Zero()));
    if (sign_is_clear && match(left, m_Or(m_Value(a), m_Value(b))))
      for (Value* part : {a, b}) result = &conditions_.emplace_back(predicate, part, right, result);
    result = &conditions_.emplace_back(predicate, left, right, result);
  }
  return given_[key] = result;
}

} // namespace candor::lower
