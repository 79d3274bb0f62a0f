// The array parameters of kernels that are made with Python's `candor.kernel`.
#pragma once

#include <sycl/detail/builtins.hpp>

#include <cstddef>

namespace candor {

/// The type of an index or a size. It is signed, so that `i - 1` can be compared with 0.
using index_t = std::ptrdiff_t;

/// An array of `Rank` dimensions that lies in memory in any order. Checked mode compares each index with `shape`.
template <class T, int Rank = 1> struct view {
  template <class... Indices> T& operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "a view takes one index for each of its dimensions");
    const index_t index[] = {static_cast<index_t>(indices)...};
    return *element<0>(data, index);
  }

  T& operator[](index_t index) const { return (*this)(index); }

  index_t size() const { return size_from<0>(); }

  T* data;
  index_t shape[Rank];
  index_t strides[Rank]; ///< These count elements, not bytes.

private:
  template <int Axis> T* element(T* first, const index_t (&index)[Rank]) const {
    T* found = first + index[Axis] * strides[Axis];
    if constexpr (Axis + 1 < Rank) found = element<Axis + 1>(found, index);
    return static_cast<T*>(__candor_subscript(found, sizeof(T), Rank > 1 ? Axis : -1, index[Axis], shape[Axis]));
  }

  template <int Axis> index_t size_from() const {
    if constexpr (Axis == Rank)
      return 1;
    else
      return shape[Axis] * size_from<Axis + 1>();
  }
};

} // namespace candor
