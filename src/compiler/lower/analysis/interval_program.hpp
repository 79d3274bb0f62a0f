// Builds a program in interval arithmetic.
#pragma once

#include "format/footprint.hpp"

#include <map>
#include <optional>

namespace candor::lower {

/// A program under construction. Adding a step that equals an earlier one returns the earlier one.
class IntervalProgram {
public:
  using Id = uint32_t;
  using Operation = IntervalStep::Operation;

  Id add(Operation operation, unsigned bits, const std::vector<Id>& operands, Interval immediate = {});
  Id constant(unsigned bits, Interval values) { return add(Operation::constant, bits, {}, values); }
  Id any(unsigned bits) { return constant(bits, Interval::full(bits)); }

  /// Returns whether the step is likely to give a useful bound on both sides. This forecast only decides whether a
  /// launch attempts the proof. The proof itself does not depend on it.
  bool is_bounded(Id id) const { return nodes_[id].bounds.below && nodes_[id].bounds.above; }

  /// Appends the steps that `id` needs and that no earlier call has appended, and returns its position. Returns
  /// nothing, and appends nothing, if there would be too many.
  std::optional<uint16_t> emit(Id id, std::vector<IntervalStep>& steps);

private:
  struct Bounds {
    bool below;
    bool above;
  };

  struct Node {
    IntervalStep step;
    std::vector<Id> operands;
    Bounds bounds;
    std::optional<uint16_t> position;
  };

  Bounds forecast(const Node& node) const;

  std::vector<Node> nodes_;
  std::map<std::tuple<Operation, unsigned, std::vector<Id>, int64_t, int64_t>, Id> known_;
};

} // namespace candor::lower
