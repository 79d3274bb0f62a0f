#include "compiler/lower/analysis/interval_program.hpp"

#include <algorithm>
#include <set>

namespace candor::lower {

IntervalProgram::Id IntervalProgram::add(Operation operation, unsigned bits, const std::vector<Id>& operands,
                                         Interval immediate) {
  const auto [entry, is_new] =
      known_.try_emplace({operation, bits, operands, immediate.low, immediate.high}, nodes_.size());
  if (is_new) {
    Node node{{operation, static_cast<uint8_t>(bits), {}, immediate}, operands, {}, {}};
    node.bounds = forecast(node);
    nodes_.push_back(std::move(node));
  }
  return entry->second;
}

IntervalProgram::Bounds IntervalProgram::forecast(const Node& node) const {
  using enum IntervalStep::Operation;
  // A larger mask is usually a conversion to a 32-bit type, and bounds nothing.
  constexpr int64_t largest_useful_mask = 1 << 24;
  const auto of_operand = [&](size_t i) {
    return i < node.operands.size() ? nodes_[node.operands[i]].bounds : Bounds{};
  };
  const auto all_or_none = [](bool bounded) { return Bounds{bounded, bounded}; };
  const auto has_both = [](Bounds bounds) { return bounds.below && bounds.above; };
  const IntervalStep& step = node.step;
  const Bounds a = of_operand(0);
  const Bounds b = of_operand(1);
  switch (step.operation) {
  case constant:
    if (step.bits <= 8) return {true, true};
    return {step.immediate.low != Interval::full(step.bits).low, step.immediate.high != Interval::full(step.bits).high};
  case zero_extend: return {true, has_both(a) || step.immediate.low <= 8};
  case remainder:
  case remainder_unsigned: return all_or_none(has_both(b));
  case bit_and: {
    const IntervalStep& mask = nodes_[node.operands[1]].step;
    const bool limits = mask.operation != constant || Interval{0, largest_useful_mask}.contains(mask.immediate);
    return all_or_none(has_both(a) || (has_both(b) && limits));
  }
  case minimum: return {a.below && b.below, a.above || b.above};
  case minimum_unsigned: return all_or_none(has_both(a) || has_both(b));
  case maximum: return {a.below || b.below, a.above && b.above};
  case either: return {a.below && b.below, a.above && b.above};
  case assuming: return (a.below || !b.below) && (a.above || !b.above) ? of_operand(2) : all_or_none(false);
  case equal: return {a.below || b.below, a.above || b.above};
  case not_equal:
  case at_least_unsigned: return a;
  case at_most: return {a.below, a.above || b.above};
  case at_most_unsigned: return has_both(b) ? b : a;
  case at_least: return {a.below || b.below, a.above};
  default: return all_or_none(std::ranges::all_of(node.operands, [&](Id id) { return is_bounded(id); }));
  }
}

std::optional<uint16_t> IntervalProgram::emit(Id id, std::vector<IntervalStep>& steps) {
  std::set<Id> missing; // An operand has a lower id than its user.
  for (std::vector<Id> pending{id}; !pending.empty();) {
    const Id next = pending.back();
    pending.pop_back();
    if (!nodes_[next].position && missing.insert(next).second)
      pending.insert(pending.end(), nodes_[next].operands.begin(), nodes_[next].operands.end());
  }
  if (steps.size() + missing.size() > Footprints::most_steps) return std::nullopt;
  for (const Id each : missing) {
    Node& node = nodes_[each];
    node.position = steps.size();
    IntervalStep& step = steps.emplace_back(node.step);
    std::ranges::transform(node.operands, step.operands.begin(), [&](Id operand) { return *nodes_[operand].position; });
  }
  return nodes_[id].position;
}

} // namespace candor::lower
