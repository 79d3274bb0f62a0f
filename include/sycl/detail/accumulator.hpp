// This header keeps a work-item's running result of a reduction.
#pragma once

#include <sycl/atomic_ref.hpp>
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

/// Work-items share this accumulator, and update it atomically.
template <class T, class Op, sycl::memory_scope Scope> struct shared_accumulator {
  void add(const combiner<T, Op, true>&, T value) {
    const sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope> atomic(total);
    if constexpr (is_operation<Op, std::plus>) atomic.fetch_add(value);
    if constexpr (is_operation<Op, std::bit_and>) atomic.fetch_and(value);
    if constexpr (is_operation<Op, std::bit_or>) atomic.fetch_or(value);
    if constexpr (is_operation<Op, std::bit_xor>) atomic.fetch_xor(value);
    if constexpr (is_operation<Op, sycl::minimum>) atomic.fetch_min(value);
    if constexpr (is_operation<Op, sycl::maximum>) atomic.fetch_max(value);
  }

  T total;
};

/// A histogram has too many elements for each work-item to have its own. Its work-items share them if atomics give the
/// same result in any order: those of a work-group if the elements fit in local memory, and otherwise all.
template <class Combiner, std::size_t Extent> struct accumulator_choice {
  static constexpr bool is_shared = false;
  using type = accumulator<Combiner>;
};

template <class T, class Op, std::size_t Extent> struct accumulator_choice<combiner<T, Op, true>, Extent> {
  template <template <class> class... Families> static constexpr bool is_one_of = (is_operation<Op, Families> || ...);
  static constexpr bool is_shared =
      Extent > 32 && std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) &&
      is_one_of<std::plus, std::bit_and, std::bit_or, std::bit_xor, sycl::minimum, sycl::maximum>;
  static constexpr bool is_local = Extent * sizeof(T) <= 8192;
  using type = std::conditional_t<
      is_shared, shared_accumulator<T, Op, is_local ? sycl::memory_scope::work_group : sycl::memory_scope::device>,
      accumulator<combiner<T, Op, true>>>;
};

template <class Combiner, std::size_t Extent>
using accumulator_for = typename accumulator_choice<Combiner, Extent>::type;

} // namespace candor::detail
