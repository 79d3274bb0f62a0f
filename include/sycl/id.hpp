#pragma once

#include <sycl/range.hpp>

namespace sycl {

template <int Dimensions> class id : public candor::detail::index_array<id<Dimensions>, Dimensions> {
public:
  using candor::detail::index_array<id, Dimensions>::index_array;

  constexpr id() noexcept = default;
  constexpr id(const range<Dimensions>& extent) noexcept {
    for (int d = 0; d < Dimensions; ++d) (*this)[d] = extent[d];
  }
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset>& work_item) noexcept : id(work_item.get_id()) {}

  constexpr operator candor::detail::integer_if_1d<Dimensions>() const noexcept {
    if constexpr (Dimensions == 1)
      return this->get(0);
    else
      return {};
  }
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

} // namespace sycl

namespace candor::detail {

template <int D>
constexpr std::size_t linearize(const sycl::id<D>& index, [[maybe_unused]] const sycl::range<D>& extent) noexcept {
  std::size_t linear = index[0];
  if constexpr (D > 1) linear = linear * extent[1] + index[1];
  if constexpr (D > 2) linear = linear * extent[2] + index[2];
  return linear;
}

template <int D>
constexpr sycl::id<D> delinearize(std::size_t linear, [[maybe_unused]] const sycl::range<D>& extent) noexcept {
  if constexpr (D == 1) return {linear};
  if constexpr (D == 2) return {linear / extent[1], linear % extent[1]};
  if constexpr (D == 3) return {linear / extent[2] / extent[1], linear / extent[2] % extent[1], linear % extent[2]};
}

/// Builds an `id` or a `range` by calling a built-in for each axis.
template <class Index, std::size_t (*Builtin)(int) noexcept> Index from_axes() noexcept {
  if constexpr (Index::dimensions == 1) return {Builtin(0)};
  if constexpr (Index::dimensions == 2) return {Builtin(1), Builtin(0)};
  if constexpr (Index::dimensions == 3) return {Builtin(2), Builtin(1), Builtin(0)};
}

/// Returns the component of an `id` or a `range` on a built-in's axis, or `missing` if it has too few dimensions.
template <int Axis, class Index> std::size_t on_axis(const Index& index, std::size_t missing) noexcept {
  return Axis < Index::dimensions ? index[Index::dimensions - 1 - Axis] : missing;
}

/// This passes an `id` or a `range` of any dimensionality to the runtime. The dimensions keep SYCL's order, and unused
/// ones come first, so that the last always varies fastest.
struct triple {
  template <class Index> static constexpr triple of(const Index& index, std::size_t missing) noexcept {
    triple result{{missing, missing, missing}};
    for (int d = 0; d < Index::dimensions; ++d) result.values[3 - Index::dimensions + d] = index[d];
    return result;
  }
  template <int D> static constexpr triple of(const sycl::range<D>& extent) noexcept { return of(extent, 1); }
  template <int D> static constexpr triple of(const sycl::id<D>& index) noexcept { return of(index, 0); }

  constexpr std::size_t operator[](int index) const noexcept { return values[index]; }

  std::size_t values[3];
};

} // namespace candor::detail
