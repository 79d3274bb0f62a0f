// The bytes that a kernel may touch through each captured pointer, as a function of the launch's arguments. Lowering
// derives that function, and the runtime evaluates it at each launch to prove that pointers do not alias.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace candor {

/// The signed integers from `low` to `high`, both included. It is never empty.
struct Interval {
  int64_t low;
  int64_t high;

  /// Returns all values of a signed type with that many bits, which may be 1 to 64.
  static Interval full(unsigned bits) { return {INT64_MIN >> (64 - bits), INT64_MAX >> (64 - bits)}; }

  bool contains(Interval other) const { return low <= other.low && other.high <= high; }
  bool overlaps(Interval other) const { return low <= other.high && other.low <= high; }
  bool operator==(const Interval&) const = default;
};

/// One step of a program in interval arithmetic. Its result contains every value that the operation can give for
/// operands in the intervals a, b and c. Values are integers in two's complement, and wrap around as LLVM's do.
struct IntervalStep {
  enum class Operation : uint8_t {
    constant, ///< The result is `immediate`.
    argument, ///< The result is the integer at the offset `immediate.low` of the kernel's arguments.
    index,    ///< The result is any number from 0 to a - 1. In an `AccessModel`, it is variable `immediate.low`.
    add,
    subtract,
    multiply,
    divide,
    divide_unsigned,
    remainder,
    remainder_unsigned,
    shift_left,
    shift_right,
    shift_right_unsigned,
    bit_and,
    bit_or_xor,
    minimum,
    minimum_unsigned,
    maximum,
    maximum_unsigned,
    truncate,
    zero_extend, ///< The operand has `immediate.low` bits.
    either,      ///< The result is a or b.
    assuming,    ///< The result is c if b contains a, and otherwise any value.

    // These give a where it is known to compare so with b. The comparison is strict if `immediate.low` is 1.
    equal,
    not_equal,
    at_most,
    at_most_unsigned,
    at_least,
    at_least_unsigned,

    // These give 1 if a compares so with b, and otherwise 0.
    is_equal,
    is_less,
    is_less_unsigned,

    choose, ///< The result is b where a is 1, and c where a is 0.
  };

  Operation operation = Operation::constant;
  uint8_t bits = 64;                  ///< The result has this many bits.
  std::array<uint16_t, 3> operands{}; ///< These are the positions of the earlier steps that give a, b and c.
  Interval immediate{};
};

/// Returns the result of one step. `operands` are the intervals a, b and c, and `arguments` start with an
/// abi::LaunchHeader.
Interval evaluate(const IntervalStep& step, std::array<Interval, 3> operands, const std::byte* arguments);

struct Footprint {
  uint32_t capture = 0;
  uint32_t step = 0; ///< Its result contains each address that the kernel touches. An accessor needs none.
  bool written = false;
};

/// A capture that is not listed is either unused, or assumed to alias anything.
struct Footprints {
  static constexpr size_t most_steps = 512;

  std::vector<IntervalStep> steps;
  std::vector<Footprint> captures;

  /// Stores the result of each step in `results`.
  void evaluate(const std::byte* arguments, std::span<Interval, most_steps> results) const;
};

} // namespace candor
