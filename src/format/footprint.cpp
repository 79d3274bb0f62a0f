#include "format/footprint.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace candor {
namespace {

/// This type holds the exact result of any operation on two bounds.
using Exact = __int128;

/// Returns the interval from `low` to `high`, wrapped around into the type. If that tears it apart, it returns all
/// values.
Interval wrapped(unsigned bits, Exact low, Exact high) {
  const Interval all = Interval::full(bits);
  if (low < all.low || high > all.high) [[unlikely]] {
    const Exact turns = (low - all.low) >> bits;
    if (turns != (high - all.low) >> bits) return all;
    low -= turns << bits;
    high -= turns << bits;
  }
  return {static_cast<int64_t>(low), static_cast<int64_t>(high)};
}

/// For an operation that is monotonic in each operand, the extremes are at the corners.
template <class Operation> Interval at_corners(unsigned bits, Interval a, Interval b, Operation operation) {
  const auto [low, high] = std::minmax<Exact>(
      {operation(a.low, b.low), operation(a.low, b.high), operation(a.high, b.low), operation(a.high, b.high)});
  return wrapped(bits, low, high);
}

/// Returns the part of `a` from `low` to `high`. If no value is left, the code that relies on the comparison never
/// runs, and any interval is right.
Interval within(Interval a, Exact low, Exact high) {
  low = std::max<Exact>(a.low, low);
  high = std::min<Exact>(a.high, high);
  return low <= high ? Interval{static_cast<int64_t>(low), static_cast<int64_t>(high)} : Interval{a.low, a.low};
}

Interval without(Interval a, Interval b) {
  if (b.low != b.high) return a;
  return within(a, Exact{a.low} + (a.low == b.low), Exact{a.high} - (a.high == b.low));
}

/// Bounds an operation whose result is at most each operand, where all values are taken as unsigned.
Interval at_most_both(unsigned bits, Interval a, Interval b) {
  if (a.low < 0 && b.low < 0) return Interval::full(bits);
  return {0, std::min(a.low < 0 ? INT64_MAX : a.high, b.low < 0 ? INT64_MAX : b.high)};
}

bool are_points(Interval a, Interval b) { return a.low == a.high && b.low == b.high; }

Interval point(int64_t value) { return {value, value}; }

Interval bitwise_and(unsigned bits, Interval a, Interval mask) {
  if (are_points(a, mask)) return point(a.low & mask.low);
  const bool keeps_low_bits = mask.low == mask.high && mask.low >= 0 && std::has_single_bit(uint64_t(mask.low) + 1);
  return keeps_low_bits && Interval{0, mask.low}.contains(a) ? a : at_most_both(bits, a, mask);
}

/// Dividing by zero is undefined, so the divisor is at least 1.
Interval quotient(unsigned bits, Interval a, Interval b) {
  if (b.low < 0 || b.high == 0) return Interval::full(bits);
  return at_corners(bits, a, {std::max<int64_t>(b.low, 1), b.high}, [](int64_t x, int64_t y) { return x / y; });
}

Interval remainder_of(unsigned bits, Interval a, Interval b, bool is_signed) {
  if (b.low < 0 || b.high == 0) return Interval::full(bits);
  if (a.low < 0) return {is_signed ? std::max(a.low, 1 - b.high) : 0, b.high - 1};
  if (b.low == b.high && a.low / b.low == a.high / b.low) return {a.low % b.low, a.high % b.low};
  return {0, std::min(a.high, b.high - 1)};
}

Interval zero_extended(unsigned bits, Interval a, int64_t source_bits) {
  const Exact modulus = Exact{1} << source_bits;
  if (a.low >= 0) return a;
  return a.high < 0 ? wrapped(bits, a.low + modulus, a.high + modulus) : wrapped(bits, 0, modulus - 1);
}

Interval compare_less(Interval a, Interval b) { return {a.high < b.low, a.low < b.high}; }

/// Without a sign, the negative values come after the others.
Interval compare_less_unsigned(Interval a, Interval b) {
  if ((a.low < 0) != (a.high < 0) || (b.low < 0) != (b.high < 0)) return {0, 1};
  return (a.low < 0) == (b.low < 0) ? compare_less(a, b) : point(b.low < 0);
}

Interval shifted(IntervalStep::Operation operation, unsigned bits, Interval a, Interval amount) {
  using enum IntervalStep::Operation;
  if (!Interval{0, bits - 1}.contains(amount)) return Interval::full(bits);
  if (operation == shift_left) return at_corners(bits, a, amount, [](Exact x, int64_t y) { return x << y; });
  if (operation == shift_right || a.low >= 0)
    return at_corners(bits, a, amount, [](int64_t x, int64_t y) { return x >> y; });
  return wrapped(bits, 0, (UINT64_MAX >> (64 - bits)) >> amount.low);
}

template <class T> Interval argument_at(const std::byte* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return {value, value};
}

Interval read_argument(unsigned bits, const std::byte* address) {
  switch (bits) {
  case 8: return argument_at<int8_t>(address);
  case 16: return argument_at<int16_t>(address);
  case 32: return argument_at<int32_t>(address);
  case 64: return argument_at<int64_t>(address);
  default: return Interval::full(bits);
  }
}

[[gnu::always_inline]] inline Interval apply(const IntervalStep& step, const Interval& a, const Interval& b,
                                             const Interval& c, const std::byte* arguments) {
  using enum IntervalStep::Operation;
  const unsigned bits = step.bits;
  const int64_t strict = step.immediate.low;
  const auto any = [&] { return Interval::full(bits); };
  const auto signs_are_clear = [&] { return a.low >= 0 && b.low >= 0; };
  const auto lesser = [&] { return Interval{std::min(a.low, b.low), std::min(a.high, b.high)}; };
  const auto greater = [&] { return Interval{std::max(a.low, b.low), std::max(a.high, b.high)}; };
  switch (step.operation) {
  case constant: return step.immediate;
  case argument: return read_argument(bits, arguments + step.immediate.low);
  case index: return a.low >= 0 ? Interval{0, std::max<int64_t>(a.high, 1) - 1} : any();
  case add: return wrapped(bits, Exact{a.low} + b.low, Exact{a.high} + b.high);
  case subtract: return wrapped(bits, Exact{a.low} - b.high, Exact{a.high} - b.low);
  case multiply:
    if (signs_are_clear()) return wrapped(bits, Exact{a.low} * b.low, Exact{a.high} * b.high);
    return at_corners(bits, a, b, [](Exact x, int64_t y) { return x * y; });
  case divide: return quotient(bits, a, b);
  case divide_unsigned: return a.low >= 0 ? quotient(bits, a, b) : any();
  case remainder:
  case remainder_unsigned: return remainder_of(bits, a, b, step.operation == remainder);
  case shift_left:
  case shift_right:
  case shift_right_unsigned: return shifted(step.operation, bits, a, b);
  case bit_and: return bitwise_and(bits, a, b);
  case bit_or_xor:
    return signs_are_clear() ? wrapped(bits, 0, (uint64_t{1} << std::bit_width(uint64_t(a.high | b.high))) - 1) : any();
  case minimum: return lesser();
  case minimum_unsigned: return signs_are_clear() ? lesser() : at_most_both(bits, a, b);
  case maximum: return greater();
  case maximum_unsigned: return signs_are_clear() ? greater() : any();
  case truncate: return wrapped(bits, a.low, a.high);
  case zero_extend: return zero_extended(bits, a, step.immediate.low);
  case either: return {std::min(a.low, b.low), std::max(a.high, b.high)};
  case assuming: return b.contains(a) ? c : any();
  case equal: return within(a, b.low, b.high);
  case not_equal: return without(a, b);
  case at_most: return within(a, a.low, Exact{b.high} - strict);
  case at_most_unsigned: return b.low >= 0 ? within(a, 0, Exact{b.high} - strict) : a;
  case at_least: return within(a, Exact{b.low} + strict, a.high);
  case at_least_unsigned: return signs_are_clear() ? within(a, Exact{b.low} + strict, a.high) : a;
  case is_equal: return {are_points(a, b) && a == b, a.overlaps(b)};
  case is_less: return compare_less(a, b);
  case is_less_unsigned: return compare_less_unsigned(a, b);
  case choose: return a.low != a.high ? Interval{std::min(b.low, c.low), std::max(b.high, c.high)} : a.low ? b : c;
  }
  return any();
}

} // namespace

Interval evaluate(const IntervalStep& step, std::array<Interval, 3> operands, const std::byte* arguments) {
  return apply(step, operands[0], operands[1], operands[2], arguments);
}

void Footprints::evaluate(const std::byte* arguments, std::span<Interval, most_steps> results) const {
  Interval* next = results.data();
  for (const IntervalStep& step : steps) {
    const auto [a, b, c] = step.operands;
    *next++ = apply(step, results[a], results[b], results[c], arguments);
  }
}

} // namespace candor
