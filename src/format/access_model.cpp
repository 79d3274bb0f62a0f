#include "format/access_model.hpp"

#include <algorithm>
#include <bit>
#include <bitset>

namespace candor {
namespace {

/// Halves the ranges of the variables, and drops each part in which interval arithmetic rules the access out.
class Bisection {
public:
  Bisection(const AccessModel& model, const CertainAccess& access, const std::byte* arguments, Interval offsets,
            bool is_wanted_inside, int64_t& budget)
      : steps_(std::span(model.steps).first(std::max(access.offset, access.reached) + 1)), access_(access),
        arguments_(arguments), offsets_(offsets), is_wanted_inside_(is_wanted_inside), budget_(budget) {
    evaluate_invariant_steps();
  }

  using Box = std::array<Interval, AccessModel::most_variables>;

  /// `open` has the variables whose range may still have several values.
  std::optional<AccessModel::Witness> search(Box box, uint32_t open) {
    if (budget_ <= 0) return std::nullopt;
    budget_ -= static_cast<int64_t>(varying_count_) + 1;
    evaluate_steps(box);
    const Interval offset = results_[access_.offset];
    const Interval reached = results_[access_.reached];
    if (reached.high == 0 || (is_wanted_inside_ ? !offsets_.overlaps(offset) : offsets_.contains(offset)))
      return std::nullopt;

    while (open != 0 && box[std::countr_zero(open)].low == box[std::countr_zero(open)].high) open &= open - 1;
    if (open == 0) return reached.low == 1 && offset.low == offset.high ? std::optional(witness(box)) : std::nullopt;
    Interval& range = box[std::countr_zero(open)];
    const int64_t middle = range.low + (range.high - range.low) / 2;
    for (const Interval half : {Interval{range.low, middle}, Interval{middle + 1, range.high}}) {
      range = half;
      if (std::optional<AccessModel::Witness> found = search(box, open)) return found;
    }
    return std::nullopt;
  }

private:
  /// Evaluates the access's steps that depend on no variable, and lists the others.
  void evaluate_invariant_steps() {
    std::bitset<Footprints::most_steps> is_needed;
    is_needed[access_.offset] = is_needed[access_.reached] = true;
    for (size_t step = steps_.size(); step-- > 0;)
      if (is_needed[step])
        for (const auto operand : steps_[step].operands) is_needed[operand] = true;

    std::bitset<Footprints::most_steps> varies;
    for (size_t step = 0; step < steps_.size(); ++step) {
      if (!is_needed[step]) continue;
      const auto [a, b, c] = steps_[step].operands;
      varies[step] = steps_[step].operation == IntervalStep::Operation::index || varies[a] || varies[b] || varies[c];
      if (varies[step])
        varying_[varying_count_++] = step;
      else
        results_[step] = evaluate(steps_[step], {results_[a], results_[b], results_[c]}, arguments_);
    }
    budget_ -= static_cast<int64_t>(is_needed.count() - varying_count_);
  }

  /// This also cuts each variable's range down to its count, which may depend on the earlier variables.
  void evaluate_steps(Box& box) {
    for (const uint16_t position : std::span(varying_).first(varying_count_)) {
      const IntervalStep& step = steps_[position];
      const auto [a, b, c] = step.operands;
      if (step.operation != IntervalStep::Operation::index) {
        results_[position] = evaluate(step, {results_[a], results_[b], results_[c]}, arguments_);
        continue;
      }
      Interval& range = box.at(step.immediate.low);
      range.high = std::clamp(std::max<int64_t>(results_[a].high, 1) - 1, range.low, range.high);
      results_[position] = range;
    }
  }

  AccessModel::Witness witness(const Box& box) const {
    AccessModel::Witness found{results_[access_.offset].low, {}};
    std::ranges::transform(box, found.variables.begin(), &Interval::low);
    return found;
  }

  std::span<const IntervalStep> steps_;
  const CertainAccess& access_;
  const std::byte* arguments_;
  Interval offsets_;
  bool is_wanted_inside_;
  int64_t& budget_;
  std::array<uint16_t, Footprints::most_steps> varying_; // NOLINT(*-member-init): Only the first few are read.
  size_t varying_count_ = 0;
  std::array<Interval, Footprints::most_steps> results_; // NOLINT(*-member-init): A step is written before its users.
};

} // namespace

std::optional<AccessModel::Witness> AccessModel::search(const CertainAccess& access, const std::byte* arguments,
                                                        Interval offsets, bool is_wanted_inside,
                                                        int64_t& budget) const {
  Bisection::Box all;
  all.fill({0, INT64_MAX});
  return Bisection(*this, access, arguments, offsets, is_wanted_inside, budget).search(all, access.variables);
}

} // namespace candor
