// What the kernels that the Python package generates have in common. Programs do not include this header.
#pragma once

#include <candor/view.hpp>
#include <sycl/sycl.hpp>

namespace candor::python {

/// Returns the work-item's id in a launch of `Dimensions`, where `Dimension` is numbered as in SYCL.
template <int Dimensions, int Dimension> index_t global_id() {
  return static_cast<index_t>(__candor_global_id(Dimensions - 1 - Dimension));
}

/// Combines `value_at(i)` for the `i` from `begin` to `end`, of which this work-item takes every `step`th from `lane`
/// on. Four sums at a time keep several loads in flight, and the first loop's condition is the same for all lanes.
template <class T, class Combine, class ValueAt>
T reduce_span(index_t begin, index_t end, index_t lane, index_t step, T identity, Combine combine, ValueAt value_at) {
  T a = identity;
  T b = identity;
  T c = identity;
  T d = identity;
  for (; begin + 4 * step <= end; begin += 4 * step) {
    a = combine(a, value_at(begin + lane));
    b = combine(b, value_at(begin + lane + step));
    c = combine(c, value_at(begin + lane + 2 * step));
    d = combine(d, value_at(begin + lane + 3 * step));
  }
  for (; begin < end; begin += step)
    if (begin + lane < end) a = combine(a, value_at(begin + lane));
  return combine(combine(a, b), combine(c, d));
}

/// Does the same with all work-items of a group, whose size is a power of two up to 256. Only the leader's result
/// holds.
template <class T, class Combine, class ValueAt>
T reduce_span_in_group(sycl::group<1> group, index_t begin, index_t end, T identity, Combine combine,
                       ValueAt value_at) {
  T* sums = *sycl::ext::oneapi::group_local_memory_for_overwrite<T[256]>(group);
  const auto lane = static_cast<index_t>(group.get_local_id(0));
  const auto lanes = static_cast<index_t>(group.get_local_range(0));
  T sum = reduce_span(begin, end, lane, lanes, identity, combine, value_at);
  for (index_t half = lanes / 2; half > 0; half /= 2) {
    if (lane >= half && lane < 2 * half) sums[lane] = sum;
    sycl::group_barrier(group);
    if (lane < half) sum = combine(sum, sums[lane + half]);
  }
  return sum;
}

/// These are the identities of a minimum and a maximum.
template <class T> T highest() {
  return std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
}
template <class T> T lowest() {
  return std::numeric_limits<T>::has_infinity ? T(-std::numeric_limits<T>::infinity()) : std::numeric_limits<T>::min();
}

} // namespace candor::python
