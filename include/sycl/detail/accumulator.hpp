// A work-item's running result of a reduction.
#pragma once

#include <sycl/detail/collective.hpp>
#include <sycl/functional.hpp>

namespace candor::detail {

/// How the values of one reduction are combined.
template <class T, class Op, bool HasIdentity> struct combiner {
  /// A sum of 16-bit reals stops growing after some hundred terms, so it is kept as a float.
  static constexpr bool widens = is_short_real<T> && is_operation<Op, std::plus>;
  using value = std::conditional_t<widens, float, T>;

  /// A result so far.
  using partial = std::conditional_t<HasIdentity, value, maybe<value>>;

  /// Whether the grouping of the operations may change the result.
  static constexpr bool rounds =
      !std::is_integral_v<T> && !is_operation<Op, sycl::minimum> && !is_operation<Op, sycl::maximum>;

  static partial partial_of(const T& x) { return static_cast<value>(x); }

  partial operator()(const partial& a, const partial& b) const {
    const auto apply = [this](const value& x, const value& y) {
      if constexpr (widens)
        return x + y;
      else
        return static_cast<T>(op(x, y));
    };
    if constexpr (HasIdentity)
      return apply(a, b);
    else
      return a.then(b, apply);
  }

  Op op;
  partial nothing;
};

/// The error of a serial sum grows with its length. So values are combined in blocks of this many, and those blocks'
/// results in blocks again.
inline constexpr std::size_t accumulator_block = 256;

template <class Combiner, bool Rounds = Combiner::rounds> class accumulator {
  using partial = typename Combiner::partial;

public:
  explicit accumulator(const Combiner& combine)
      : block_(combine.nothing), blocks_(combine.nothing), rest_(combine.nothing) {}

  void add(const Combiner& combine, const partial& value) {
    block_ = combine(block_, value);
    if (__builtin_expect(++values_in_block_ == accumulator_block, 0)) end_block(combine);
  }

  /// A loop over work-items calls this after each, and `end_block` after `accumulator_block` of them. Where a work-item
  /// adds only a few values, the compiler then knows the count, and the loop has no counter.
  void end_item(const Combiner& combine) {
    if (values_in_block_ > 4) end_block(combine);
    values_in_block_ = 0;
  }

  void end_block(const Combiner& combine) {
    blocks_ = combine(blocks_, block_);
    block_ = combine.nothing;
    values_in_block_ = 0;
    if (++block_count_ < accumulator_block) return;
    rest_ = combine(rest_, blocks_);
    blocks_ = combine.nothing;
    block_count_ = 0;
  }

  partial total(const Combiner& combine) const { return combine(rest_, combine(blocks_, block_)); }

private:
  partial block_;
  partial blocks_;
  partial rest_;
  std::uint16_t values_in_block_ = 0;
  std::uint16_t block_count_ = 0;
};

/// For an operation that is exact.
template <class Combiner> class accumulator<Combiner, false> {
  using partial = typename Combiner::partial;

public:
  explicit accumulator(const Combiner& combine) : total_(combine.nothing) {}

  void add(const Combiner& combine, const partial& value) { total_ = combine(total_, value); }
  void end_item(const Combiner&) {}
  void end_block(const Combiner&) {}
  partial total(const Combiner&) const { return total_; }

private:
  partial total_;
};

} // namespace candor::detail
