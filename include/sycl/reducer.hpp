#pragma once

#include <sycl/detail/accumulator.hpp>

namespace candor::detail {

namespace no_adl {

/// This base class has the operators that a reducer offers for the standard's operations.
template <class Self, class T, class Op> class reducer_operations {
public:
#define CANDOR_REDUCER_OPERATOR(symbol, Family)                                                                        \
  template <class O = Op, when<is_operation<O, Family>> = 0> Self& operator symbol(const T& value) {                   \
    return static_cast<Self&>(*this).combine(value);                                                                   \
  }
  CANDOR_REDUCER_OPERATOR(+=, std::plus)
  CANDOR_REDUCER_OPERATOR(*=, std::multiplies)
  CANDOR_REDUCER_OPERATOR(&=, std::bit_and)
  CANDOR_REDUCER_OPERATOR(|=, std::bit_or)
  CANDOR_REDUCER_OPERATOR(^=, std::bit_xor)
#undef CANDOR_REDUCER_OPERATOR

  template <class O = Op, when<is_operation<O, std::plus> && std::is_integral_v<T>> = 0> Self& operator++() {
    return *this += 1;
  }
  template <class O = Op, when<is_operation<O, std::plus> && std::is_integral_v<T>> = 0> void operator++(int) {
    *this += 1;
  }
};

} // namespace no_adl

/// This passes the progress of a loop over work-items to a reducer: see `accumulator::end_item`. The accumulators of an
/// array reduction do not need it, since they always count their own values.
struct reducer_progress {
  template <class Reducer> static void end_item([[maybe_unused]] Reducer& reducer) {
    if constexpr (Reducer::dimensions == 0) reducer.result_->end_item(reducer.combine_);
  }

  template <class Reducer> static void end_block([[maybe_unused]] Reducer& reducer) {
    if constexpr (Reducer::dimensions == 0) reducer.result_->end_block(reducer.combine_);
  }

  template <class Reducer>
  static constexpr bool needs_blocks = Reducer::dimensions == 0 && Reducer::combiner::is_inexact;
};

} // namespace candor::detail

namespace sycl {

template <class T, class Op, int Dimensions = 0, std::size_t Extent = 1, bool HasIdentity = true> class reducer;

/// A reducer refers to a partial result that the launch keeps for the work-item. `Extent` is that of the array, if the
/// reducer is for one of its elements.
template <class T, class Op, std::size_t Extent, bool HasIdentity>
class reducer<T, Op, 0, Extent, HasIdentity>
    : public candor::detail::reducer_operations<reducer<T, Op, 0, Extent, HasIdentity>, T, Op> {
  using combiner = candor::detail::combiner<T, Op, HasIdentity>;
  using accumulator = candor::detail::accumulator_for<combiner, Extent>;

public:
  using value_type = T;
  using binary_operation = Op;
  static constexpr int dimensions = 0;

  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

  reducer& combine(const T& value) {
    result_->add(combine_, combiner::partial_of(value));
    return *this;
  }

  template <bool Known = HasIdentity, candor::detail::when<Known> = 0> T identity() const { return combine_.identity; }

private:
  friend struct candor::detail::private_access;
  friend struct candor::detail::reducer_progress;
  reducer(candor::detail::internal, const combiner& combine, accumulator* result)
      : combine_(combine), result_(result) {}

  const combiner& combine_;
  accumulator* result_;
};

template <class T, class Op, std::size_t Extent, bool HasIdentity> class reducer<T, Op, 1, Extent, HasIdentity> {
  using combiner = candor::detail::combiner<T, Op, HasIdentity>;
  using accumulator = candor::detail::accumulator_for<combiner, Extent>;
  using element = reducer<T, Op, 0, Extent, HasIdentity>;

public:
  using value_type = T;
  using binary_operation = Op;
  static constexpr int dimensions = 1;

  reducer(const reducer&) = delete;
  reducer& operator=(const reducer&) = delete;

  element operator[](std::size_t index) const {
    return candor::detail::private_access::make<element>(combine_, results_ + index);
  }

  template <bool Known = HasIdentity, candor::detail::when<Known> = 0> T identity() const { return combine_.identity; }

private:
  friend struct candor::detail::private_access;
  friend struct candor::detail::reducer_progress;
  reducer(candor::detail::internal, const combiner& combine, accumulator* results)
      : combine_(combine), results_(results) {}

  const combiner& combine_;
  accumulator* results_;
};

} // namespace sycl
