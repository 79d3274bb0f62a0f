#include "compiler/lower/analysis/exact_values.hpp"

#include "compiler/lower/analysis/value_ranges.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace candor::lower {
namespace {

constexpr unsigned truth_bits = 8;

// Past these limits a value counts as unknown, which keeps lowering fast.
constexpr unsigned max_exact_depth = 64;
constexpr size_t max_blocks_between = 128;

} // namespace

std::optional<Exact> ExactValues::apply(Step step, unsigned bits, Operands operands, Interval immediate) {
  SmallVector<IntervalProgram::Id, 3> ids;
  uint32_t variables = 0;
  for (const std::optional<Exact>& operand : operands) {
    if (!operand) return std::nullopt;
    ids.push_back(operand->id);
    variables |= operand->variables;
  }
  return Exact{program_.add(step, bits, {ids.begin(), ids.end()}, immediate), variables};
}

std::optional<Exact> ExactValues::variable(unsigned number, std::optional<Exact> count) {
  std::optional<Exact> result = apply(Step::index, 64, {count}, {number, 0});
  if (result) result->variables |= 1U << number;
  return result;
}

std::optional<Exact> ExactValues::of(const SCEV* expression) {
  if (const auto known = values_.find(expression); known != values_.end()) return known->second;
  if (depth_ == max_exact_depth || isa<SCEVCouldNotCompute>(expression) || !expression->getType()->isIntegerTy() ||
      expression->getType()->getIntegerBitWidth() > 64)
    return std::nullopt;
  const SaveAndRestore deeper(depth_, depth_ + 1);
  values_[expression] = std::nullopt;
  const std::optional<Exact> result = of_expression(expression);
  return values_[expression] = result;
}

std::optional<Exact> ExactValues::of_operand(const Instruction& user, unsigned index) {
  Value* value = user.getOperand(index);
  return value->getType()->isIntegerTy() ? of(as_seen_by(user, value)) : std::nullopt;
}

const SCEV* ExactValues::as_seen_by(const Instruction& user, Value* value) {
  return evolution.scalars.getSCEVAtScope(value, evolution.loops.getLoopFor(user.getParent()));
}

std::optional<Exact> ExactValues::of_expression(const SCEV* expression) {
  const unsigned bits = expression->getType()->getIntegerBitWidth();
  const ArrayRef<const SCEV*> operands = expression->operands();
  const auto fold = [&](Step step) {
    std::optional<Exact> all = of(operands[0]);
    for (const SCEV* next : operands.drop_front()) all = apply(step, bits, {all, of(next)});
    return all;
  };
  switch (expression->getSCEVType()) {
  case scConstant: return literal(bits, cast<SCEVConstant>(expression)->getAPInt().getSExtValue());
  case scTruncate: return apply(Step::truncate, bits, {of(operands[0])});
  case scSignExtend: return of(operands[0]);
  case scZeroExtend:
    return apply(Step::zero_extend, bits, {of(operands[0])}, {operands[0]->getType()->getIntegerBitWidth(), 0});
  case scAddExpr: return fold(Step::add);
  case scMulExpr: return fold(Step::multiply);
  case scUDivExpr: return fold(Step::divide_unsigned);
  case scSMinExpr: return fold(Step::minimum);
  case scSMaxExpr: return fold(Step::maximum);
  case scUMinExpr:
  case scSequentialUMinExpr: return fold(Step::minimum_unsigned);
  case scUMaxExpr: return fold(Step::maximum_unsigned);
  case scAddRecExpr: {
    if (operands.size() != 2) return std::nullopt;
    const std::optional<Exact> count = iteration(cast<SCEVAddRecExpr>(expression)->getLoop());
    return apply(Step::add, bits, {of(operands[0]), apply(Step::multiply, bits, {of(operands[1]), count})});
  }
  case scUnknown: {
    auto* instruction = dyn_cast<Instruction>(cast<SCEVUnknown>(expression)->getValue());
    return instruction ? of_instruction(*instruction) : std::nullopt;
  }
  default: return std::nullopt;
  }
}

std::optional<Exact> ExactValues::of_instruction(Instruction& instruction) {
  const unsigned bits = instruction.getType()->getIntegerBitWidth();
  const auto operand = [&](unsigned index) { return of_operand(instruction, index); };
  // As a signed integer of one bit, true is -1.
  if (bits == 1) return apply(Step::subtract, 1, {literal(1, 0), of_test(&instruction, true, true)});
  if (const std::optional<Step> step = step_for(instruction)) return apply(*step, bits, {operand(0), operand(1)});
  if (isa<FreezeInst>(instruction)) return operand(0);
  if (isa<SelectInst>(instruction))
    return apply(Step::choose, bits, {of_test(instruction.getOperand(0), true, true), operand(1), operand(2)});
  if (auto* call = dyn_cast<CallInst>(&instruction)) return of_builtin(*call);
  const auto* load = dyn_cast<LoadInst>(&instruction);
  const std::optional<uint64_t> offset = load ? closure_offset_of(job_, *load) : std::nullopt;
  if (!offset || bits % 8 != 0 || *offset + bits / 8 > job_.facts.closure_size) return std::nullopt;
  return apply(Step::argument, bits, {}, {static_cast<int64_t>(abi::closure_offset + *offset), 0});
}

std::optional<Exact> ExactValues::of_builtin(CallInst& call) {
  const std::optional<Builtin> builtin = builtin_of(call);
  const auto size = [&](Builtin which) -> std::optional<Exact> {
    const std::optional<IntervalProgram::Id> id = launch_size(job_, program_, which, call);
    return id ? std::optional(Exact{*id, 0}) : std::nullopt;
  };
  if (!builtin) return std::nullopt;
  if (!is_contained({Builtin::global_id, Builtin::group_id, Builtin::local_id}, *builtin)) return size(*builtin);

  const unsigned axis = literal_argument(call, 0);
  if (builtin == Builtin::global_id && job_.facts.kind != KernelKind::nd_range)
    return variable(AccessModel::group_variable(axis), size(Builtin::global_size));
  const std::optional<Exact> group = variable(AccessModel::group_variable(axis), size(Builtin::group_count));
  const std::optional<Exact> local = variable(AccessModel::local_variable(axis), size(Builtin::local_size));
  if (builtin != Builtin::global_id) return builtin == Builtin::group_id ? group : local;
  return apply(Step::add, 64, {apply(Step::multiply, 64, {group, size(Builtin::local_size)}), local});
}

/// Returns a value that is 1 only if `test` has that outcome. If `is_exact`, it is 1 whenever that is so.
std::optional<Exact> ExactValues::of_test(Value* test, bool outcome, bool is_exact) {
  using namespace PatternMatch;
  if (depth_ == max_exact_depth) return std::nullopt;
  const SaveAndRestore deeper(depth_, depth_ + 1);
  Value* a = nullptr;
  Value* b = nullptr;
  if (match(test, m_Not(m_Value(a)))) return of_test(a, !outcome, is_exact);
  if (match(test, m_LogicalOp(m_Value(a), m_Value(b)))) {
    const std::optional<Exact> first = of_test(a, outcome, is_exact);
    const std::optional<Exact> second = of_test(b, outcome, is_exact);
    const bool needs_both = match(test, m_LogicalAnd()) == outcome;
    if (!needs_both && !is_exact && (!first || !second)) return first ? first : second;
    return apply(needs_both ? Step::minimum : Step::maximum, truth_bits, {first, second});
  }
  std::optional<Exact> holds;
  if (const auto* comparison = dyn_cast<ICmpInst>(test)) {
    CmpInst::Predicate predicate = comparison->getPredicate();
    std::array sides{of_operand(*comparison, 0), of_operand(*comparison, 1)};
    if (predicate == CmpInst::ICMP_NE || CmpInst::isNonStrictPredicate(predicate)) {
      predicate = CmpInst::getInversePredicate(predicate);
      outcome = !outcome;
    }
    if (ICmpInst::isGT(predicate)) std::swap(sides[0], sides[1]);
    const Step less = CmpInst::isSigned(predicate) ? Step::is_less : Step::is_less_unsigned;
    holds = apply(predicate == CmpInst::ICMP_EQ ? Step::is_equal : less, truth_bits, {sides[0], sides[1]});
  } else if (const auto* low_bit = dyn_cast<TruncInst>(test)) {
    holds = apply(Step::bit_and, truth_bits, {of_operand(*low_bit, 0), literal(truth_bits, 1)});
  }
  return outcome ? holds : apply(Step::subtract, truth_bits, {literal(truth_bits, 1), holds});
}

/// LLVM counts no loop whose step may be zero, such as one that strides by the number of work-items. This returns how
/// often its header runs at least, if its only exit compares a growing variable with a bound.
std::optional<Exact> ExactValues::least_trip_count(const Loop* loop) {
  const auto* branch = dyn_cast<BranchInst>(loop->getHeader()->getTerminator());
  if (!branch || loop->getExitingBlock() != loop->getHeader()) return std::nullopt;
  const auto* test = dyn_cast<ICmpInst>(branch->getCondition());
  if (!test) return std::nullopt;
  const CmpInst::Predicate stays =
      loop->contains(branch->getSuccessor(0)) ? test->getPredicate() : test->getInversePredicate();
  const unsigned lesser = ICmpInst::isGT(stays) || ICmpInst::isGE(stays) ? 1 : 0;
  const auto* counter = dyn_cast<SCEVAddRecExpr>(as_seen_by(*test, test->getOperand(lesser)));
  const SCEV* bound = as_seen_by(*test, test->getOperand(1 - lesser));
  if (test->isEquality() || !counter || counter->getLoop() != loop || !counter->isAffine() ||
      !evolution.scalars.isLoopInvariant(bound, loop))
    return std::nullopt;

  const Exact zero = literal(64, 0);
  const Exact one = literal(64, 1);
  const std::optional<Exact> start = of(counter->getStart());
  const std::optional<Exact> step = of(counter->getOperand(1));
  const std::optional<Exact> end = apply(Step::add, 64, {of(bound), CmpInst::isStrictPredicate(stays) ? zero : one});
  const std::optional<Exact> distance = apply(Step::maximum, 64, {apply(Step::subtract, 64, {end, start}), zero});
  const std::optional<Exact> rounded = apply(Step::add, 64, {distance, apply(Step::subtract, 64, {step, one})});
  const std::optional<Exact> grows = apply(
      Step::minimum, truth_bits,
      {apply(Step::is_less, truth_bits, {zero, step}), apply(Step::is_less, truth_bits, {literal(64, -1), start})});
  return apply(Step::choose, 64, {grows, apply(Step::add, 64, {apply(Step::divide, 64, {rounded, step}), one}), one});
}

/// Returns how often a loop's header runs.
std::optional<Exact> ExactValues::trip_count(const Loop* loop) {
  const SCEV* repeats = evolution.scalars.getBackedgeTakenCount(loop);
  const std::optional<Exact> narrow = of(repeats);
  if (!narrow) return least_trip_count(loop);
  const Interval source_bits{repeats->getType()->getIntegerBitWidth(), 0};
  return apply(Step::add, 64, {apply(Step::zero_extend, 64, {narrow}, source_bits), literal(64, 1)});
}

/// Returns the number of a loop's present iteration. Of a loop whose length is unknown, only the first is certain.
std::optional<Exact> ExactValues::iteration(const Loop* loop) {
  const unsigned next = AccessModel::first_loop_variable + loop_variables_.size();
  const unsigned number = loop_variables_.try_emplace(loop, next).first->second;
  if (number >= AccessModel::most_variables) return std::nullopt;
  return variable(number, trip_count(loop).value_or(literal(64, 1)));
}

uint32_t ExactValues::variables_in(const BasicBlock* block) const {
  uint32_t variables = maskTrailingOnes<uint32_t>(AccessModel::first_loop_variable);
  for (const auto& [loop, number] : loop_variables_)
    if (number < AccessModel::most_variables && loop->contains(block)) variables |= 1U << number;
  return variables;
}

/// Returns whether each path from a block passes `to` before the iteration of their loop ends. Inner loops are assumed
/// to end.
bool ExactValues::always_leads_to(BasicBlock* from, const BasicBlock* to) const {
  const Loop* loop = evolution.loops.getLoopFor(to);
  SmallSetVector<BasicBlock*, 16> between;
  between.insert(from);
  for (size_t next = 0; next < between.size(); ++next) {
    if (succ_empty(between[next]) || next == max_blocks_between) return false;
    for (BasicBlock* successor : successors(between[next])) {
      if (loop && (successor == loop->getHeader() || !loop->contains(successor))) return false;
      if (successor != to) between.insert(successor);
    }
  }
  return true;
}

std::optional<Exact> ExactValues::reaches_by_edges(BasicBlock* block) {
  std::optional<Exact> any;
  for (BasicBlock* before : predecessors(block)) {
    const auto* branch = dyn_cast<BranchInst>(before->getTerminator());
    const Loop* its_loop = evolution.loops.getLoopFor(before);
    if (!branch || evolution.dominators.dominates(block, before) || (its_loop && !its_loop->contains(block))) continue;
    std::optional<Exact> taken = reaches(before);
    if (taken && branch->isConditional())
      taken = apply(Step::minimum, truth_bits,
                    {taken, of_test(branch->getCondition(), branch->getSuccessor(0) == block, false)});
    if (taken) any = any ? apply(Step::maximum, truth_bits, {any, taken}) : taken;
  }
  return any;
}

std::optional<Exact> ExactValues::reaches(BasicBlock* block) {
  if (block->isEntryBlock()) return literal(truth_bits, 1);
  if (const auto known = reached_.find(block); known != reached_.end()) return known->second;
  const DomTreeNode* node = evolution.dominators.getNode(block);
  if (!node || depth_ == max_exact_depth) return std::nullopt;
  const SaveAndRestore deeper(depth_, depth_ + 1);
  reached_[block] = std::nullopt;

  std::optional<Exact> result;
  if (const Loop* loop = evolution.loops.getLoopFor(block); loop && loop->getHeader() == block) {
    const Exact count = trip_count(loop).value_or(literal(64, 1));
    result = apply(Step::minimum, truth_bits,
                   {reaches_by_edges(block), apply(Step::is_less, truth_bits, {iteration(loop), count})});
  } else {
    do node = node->getIDom();
    while (evolution.loops.getLoopFor(node->getBlock()) != loop);
    result = always_leads_to(node->getBlock(), block) ? reaches(node->getBlock()) : reaches_by_edges(block);
  }
  return reached_[block] = result;
}

} // namespace candor::lower
