// This header keeps a work-item's running result of a reduction.
#pragma once

#include <sycl/detail/collective.hpp>
#include <sycl/functional.hpp>

namespace candor::detail {

/// A combiner applies the operation of one reduction to partial results.
template <class T, class Op, bool HasIdentity> struct combiner {
  /// A sum of 16-bit floating-point numbers stops growing after some hundred terms, so it is kept as a float.
  static constexpr bool sums_in_float = is_short_real<T> && is_operation<Op, std::plus>;
  using value = std::conditional_t<sums_in_float, float, T>;

  /// This is the type of a partial result. Without an identity, a partial result may be empty.
  using partial = std::conditional_t<HasIdentity, value, maybe<value>>;

  /// This is true if regrouping the operations may change the result.
  static constexpr bool is_inexact =
      !std::is_integral_v<T> && !is_operation<Op, sycl::minimum> && !is_operation<Op, sycl::maximum>;

  static partial partial_of(const T& x) { return static_cast<value>(x); }

  partial operator()(const partial& a, const partial& b) const {
    const auto apply = [&](const value& x, const value& y) {
      if constexpr (sums_in_float)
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
  partial identity;
};

/// The rounding error of a serial sum grows with its length. Values are therefore combined in blocks of this many, and
/// the results of those blocks in blocks again.
inline constexpr std::size_t accumulator_block = 256;

template <class Combiner, bool IsInexact = Combiner::is_inexact> class accumulator {
  using partial = typename Combiner::partial;

public:
  explicit accumulator(const Combiner& combine)
      : block_(combine.identity), blocks_(combine.identity), rest_(combine.identity) {}

  void add(const Combiner& combine, const partial& value) {
    block_ = combine(block_, value);
    if (__builtin_expect(++values_in_block_ == accumulator_block, 0)) end_block(combine);
  }

  /// A loop over work-items calls this after each work-item, and calls `end_block` after `accumulator_block` of them.
  /// If a work-item adds only a few values, the compiler then knows their number, and removes the counter from the
  /// loop.
  void end_item(const Combiner& combine) {
    if (values_in_block_ > 4) end_block(combine);
    values_in_block_ = 0;
  }

  void end_block(const Combiner& combine) {
    blocks_ = combine(blocks_, block_);
    block_ = combine.identity;
    values_in_block_ = 0;
    if (++block_count_ < accumulator_block) return;
    rest_ = combine(rest_, blocks_);
    blocks_ = combine.identity;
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

/// An exact operation needs no blocks.
template <class Combiner> class accumulator<Combiner, false> {
  using partial = typename Combiner::partial;

public:
  explicit accumulator(const Combiner& combine) : total_(combine.identity) {}

  void add(const Combiner& combine, const partial& value) { total_ = combine(total_, value); }
  void end_item(const Combiner&) {}
  void end_block(const Combiner&) {}
  partial total(const Combiner&) const { return total_; }

private:
  partial total_;
};

} // namespace candor::detail
