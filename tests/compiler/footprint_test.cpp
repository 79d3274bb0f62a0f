// Each step of the interval arithmetic is checked against all values of a narrow type.
#include "format/footprint.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <optional>

namespace {

using candor::Interval;
using candor::IntervalStep;
using enum IntervalStep::Operation;

constexpr int bits = 4;

/// Returns nothing where the operation is undefined, or where a comparison does not hold.
using Exact = std::function<std::optional<int>(int, int)>;

int as_unsigned(int x) { return x & 15; }
int as_signed(int x) { return as_unsigned(x + 8) - 8; }
std::optional<int> provided(bool holds, int x) { return holds ? std::optional(x) : std::nullopt; }

std::vector<Interval> all_intervals() {
  std::vector<Interval> all;
  for (int low = -8; low < 8; ++low)
    for (int high = low; high < 8; ++high) all.push_back({low, high});
  return all;
}

int count_escapes(IntervalStep::Operation operation, const Exact& exact, int64_t immediate = 0) {
  const IntervalStep step{.operation = operation, .bits = bits, .immediate = {immediate, 0}};
  const std::vector<Interval> all = all_intervals();
  int escapes = 0;
  for (const Interval a : all)
    for (const Interval b : all) {
      const Interval result = candor::evaluate(step, {a, b}, nullptr);
      for (int x = a.low; x <= a.high; ++x)
        for (int y = b.low; y <= b.high; ++y)
          if (const std::optional<int> value = exact(x, y))
            escapes += !result.contains({as_signed(*value), as_signed(*value)});
    }
  return escapes;
}

Interval wide(IntervalStep::Operation operation, Interval a, Interval b) {
  return candor::evaluate({.operation = operation}, {a, b}, nullptr);
}

} // namespace

TEST_CASE("an interval contains each result of an operation") {
  const auto u = as_unsigned;
  CHECK(count_escapes(add, std::plus()) == 0);
  CHECK(count_escapes(subtract, std::minus()) == 0);
  CHECK(count_escapes(multiply, std::multiplies()) == 0);
  CHECK(count_escapes(divide, [](int x, int y) { return provided(y, y ? x / y : 0); }) == 0);
  CHECK(count_escapes(divide_unsigned, [&](int x, int y) { return provided(y, y ? u(x) / u(y) : 0); }) == 0);
  CHECK(count_escapes(IntervalStep::Operation::remainder, [](int x, int y) { return provided(y, y ? x % y : 0); }) ==
        0);
  CHECK(count_escapes(remainder_unsigned, [&](int x, int y) { return provided(y, y ? u(x) % u(y) : 0); }) == 0);
  CHECK(count_escapes(shift_left, [&](int x, int y) { return x << u(y); }) == 0);
  CHECK(count_escapes(shift_right, [&](int x, int y) { return x >> u(y); }) == 0);
  CHECK(count_escapes(shift_right_unsigned, [&](int x, int y) { return u(x) >> u(y); }) == 0);
  CHECK(count_escapes(bit_and, std::bit_and()) == 0);
  CHECK(count_escapes(bit_or_xor, std::bit_or()) == 0);
  CHECK(count_escapes(bit_or_xor, std::bit_xor()) == 0);
  CHECK(count_escapes(minimum, [](int x, int y) { return std::min(x, y); }) == 0);
  CHECK(count_escapes(maximum, [](int x, int y) { return std::max(x, y); }) == 0);
  CHECK(count_escapes(minimum_unsigned, [&](int x, int y) { return std::min(u(x), u(y)); }) == 0);
  CHECK(count_escapes(maximum_unsigned, [&](int x, int y) { return std::max(u(x), u(y)); }) == 0);
  CHECK(count_escapes(zero_extend, [](int x, int) { return provided(x >= -4 && x < 4, x & 7); }, 3) == 0);
  CHECK(count_escapes(IntervalStep::Operation::index, [&](int x, int y) { return provided(u(y) < u(x), y); }) == 0);
}

TEST_CASE("an interval keeps each value that passes a comparison") {
  const auto u = as_unsigned;
  CHECK(count_escapes(equal, [](int x, int y) { return provided(x == y, x); }) == 0);
  CHECK(count_escapes(not_equal, [](int x, int y) { return provided(x != y, x); }) == 0);
  for (const int strict : {0, 1}) {
    CHECK(count_escapes(at_most, [&](int x, int y) { return provided(x + strict <= y, x); }, strict) == 0);
    CHECK(count_escapes(at_least, [&](int x, int y) { return provided(x - strict >= y, x); }, strict) == 0);
    CHECK(
        count_escapes(at_most_unsigned, [&](int x, int y) { return provided(u(x) + strict <= u(y), x); }, strict) == 0);
    CHECK(count_escapes(
              at_least_unsigned, [&](int x, int y) { return provided(u(x) - strict >= u(y), x); }, strict) == 0);
  }
}

TEST_CASE("64-bit intervals are exact until they overflow") {
  CHECK(wide(multiply, {-3, 5}, {2, 4}) == Interval{-12, 20});
  CHECK(wide(add, {0, INT64_MAX - 1}, {1, 1}) == Interval{1, INT64_MAX});
  CHECK(wide(add, {0, INT64_MAX}, {1, 1}) == Interval::full(64));
  CHECK(wide(multiply, {0, int64_t{1} << 32}, {0, int64_t{1} << 31}) == Interval::full(64));
  CHECK(wide(shift_right_unsigned, {-1, 0}, {1, 2}) == Interval{0, INT64_MAX});
  CHECK(wide(not_equal, {INT64_MIN, INT64_MAX}, {INT64_MAX, INT64_MAX}) == Interval{INT64_MIN, INT64_MAX - 1});
}
