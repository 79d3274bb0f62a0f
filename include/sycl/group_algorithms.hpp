#pragma once

#include <sycl/detail/accumulator.hpp>
#include <sycl/group_functions.hpp>

namespace candor::detail {

template <class Group> using if_group = when<sycl::is_group_v<Group>>;
template <class Pointer> using pointee = std::remove_cv_t<std::remove_reference_t<decltype(*std::declval<Pointer>())>>;

/// Reduces [first, last). Each work-item combines its share of the elements, and the group then combines those results.
template <class T, class Group, class Pointer, class Op>
maybe<T> joint_total(Group g, Pointer first, Pointer last, Op op) {
  const combiner<T, Op, false> combine{op, {}};
  sycl::group_barrier(g);
  const std::ptrdiff_t step = active_work_items(g);
  accumulator own(combine);
  for (auto i = static_cast<std::ptrdiff_t>(g.get_local_linear_id()); i < last - first; i += step)
    own.add(combine, combine.partial_of(static_cast<T>(first[i])));
  const auto total = __candor_is_hierarchical() ? own.total(combine) : detail::reduce(g, own.total(combine), combine);
  return total ? maybe<T>(static_cast<T>(*total)) : maybe<T>();
}

/// Scans [first, last) in chunks of one element for each work-item. `carry` is the total of all earlier chunks.
template <bool Inclusive, class T, class Group, class In, class Out, class Op>
Out joint_scan(Group g, In first, In last, Out result, maybe<T> carry, Op op) {
  sycl::group_barrier(g);
  const std::ptrdiff_t count = last - first;
  const std::ptrdiff_t step = active_work_items(g);
  const auto own_id = static_cast<std::ptrdiff_t>(g.get_local_linear_id());
  // A work-item past the end contributes an arbitrary value, which affects no result that is stored.
  const auto element = [&](std::ptrdiff_t i) { return i < count ? static_cast<T>(first[i]) : T(); };
  T next = element(own_id);
  for (std::ptrdiff_t start = 0; start < count; start += step) {
    const std::ptrdiff_t i = start + own_id;
    const T value = std::exchange(next, element(i + step)); // The next chunk loads while this one is scanned.
    T total = value;
    const prefix<T> own = detail::scan(g, value, op, &total);
    if (i < count) {
      if constexpr (Inclusive)
        result[i] = *carry.then(own.inclusive, op);
      else
        result[i] = g.leader() ? *carry : *carry.then(own.exclusive, op);
    }
    carry = carry.then(total, op);
  }
  sycl::group_barrier(g);
  return result + count;
}

} // namespace candor::detail

namespace sycl {

template <class Group, candor::detail::if_group<Group> = 0> bool any_of_group(Group g, bool vote) {
  return candor::detail::any(g, vote);
}
template <class Group, candor::detail::if_group<Group> = 0> bool all_of_group(Group g, bool vote) {
  return !any_of_group(g, !vote);
}
template <class Group, candor::detail::if_group<Group> = 0> bool none_of_group(Group g, bool vote) {
  return !any_of_group(g, vote);
}

template <class Group, class T, class Predicate> bool any_of_group(Group g, T x, Predicate test) {
  group_barrier(g); // The predicate may read what other work-items have written.
  return any_of_group(g, test(x));
}
template <class Group, class T, class Predicate> bool all_of_group(Group g, T x, Predicate test) {
  return !any_of_group(g, x, [&](T& own) { return !test(own); });
}
template <class Group, class T, class Predicate> bool none_of_group(Group g, T x, Predicate test) {
  return !any_of_group(g, x, test);
}

template <class Group, class Pointer, class Predicate>
bool joint_any_of(Group g, Pointer first, Pointer last, Predicate test) {
  group_barrier(g);
  const std::ptrdiff_t step = candor::detail::active_work_items(g);
  bool found = false;
  for (auto i = static_cast<std::ptrdiff_t>(g.get_local_linear_id()); i < last - first && !found; i += step)
    found = test(first[i]);
  return any_of_group(g, found);
}
template <class Group, class Pointer, class Predicate>
bool joint_all_of(Group g, Pointer first, Pointer last, Predicate test) {
  return !joint_any_of(g, first, last, [&](auto&& x) { return !test(x); });
}
template <class Group, class Pointer, class Predicate>
bool joint_none_of(Group g, Pointer first, Pointer last, Predicate test) {
  return !joint_any_of(g, first, last, test);
}

template <class Group, class T, class Op, candor::detail::if_group<Group> = 0>
T reduce_over_group(Group g, T x, Op op) {
  return candor::detail::reduce(g, x, op);
}
template <class Group, class V, class T, class Op> T reduce_over_group(Group g, V x, T init, Op op) {
  return static_cast<T>(op(init, reduce_over_group(g, static_cast<T>(x), op)));
}

template <class Group, class Pointer, class Op>
candor::detail::pointee<Pointer> joint_reduce(Group g, Pointer first, Pointer last, Op op) {
  using T = candor::detail::pointee<Pointer>;
  const candor::detail::maybe<T> total = candor::detail::joint_total<T>(g, first, last, op);
  if constexpr (has_known_identity_v<Op, T>)
    if (!total) return known_identity_v<Op, T>;
  return *total;
}
template <class Group, class Pointer, class T, class Op>
T joint_reduce(Group g, Pointer first, Pointer last, T init, Op op) {
  return *candor::detail::maybe<T>(init).then(candor::detail::joint_total<T>(g, first, last, op), op);
}

template <class Group, class T, class Op, candor::detail::if_group<Group> = 0>
T inclusive_scan_over_group(Group g, T x, Op op) {
  return candor::detail::scan(g, x, op).inclusive;
}
template <class Group, class V, class Op, class T> T inclusive_scan_over_group(Group g, V x, Op op, T init) {
  return static_cast<T>(op(init, inclusive_scan_over_group(g, static_cast<T>(x), op)));
}

template <class Group, class V, class T, class Op, candor::detail::if_group<Group> = 0>
T exclusive_scan_over_group(Group g, V x, T init, Op op) {
  const T before = candor::detail::scan(g, static_cast<T>(x), op).exclusive;
  return g.leader() ? init : static_cast<T>(op(init, before));
}
template <class Group, class T, class Op> T exclusive_scan_over_group(Group g, T x, Op op) {
  return exclusive_scan_over_group(g, x, known_identity_v<Op, T>, op);
}

template <class Group, class In, class Out, class Op>
Out joint_inclusive_scan(Group g, In first, In last, Out result, Op op) {
  return candor::detail::joint_scan<true, candor::detail::pointee<Out>>(g, first, last, result, {}, op);
}
template <class Group, class In, class Out, class Op, class T>
Out joint_inclusive_scan(Group g, In first, In last, Out result, Op op, T init) {
  return candor::detail::joint_scan<true, T>(g, first, last, result, init, op);
}
template <class Group, class In, class Out, class T, class Op>
Out joint_exclusive_scan(Group g, In first, In last, Out result, T init, Op op) {
  return candor::detail::joint_scan<false, T>(g, first, last, result, init, op);
}
template <class Group, class In, class Out, class Op>
Out joint_exclusive_scan(Group g, In first, In last, Out result, Op op) {
  return joint_exclusive_scan(g, first, last, result, known_identity_v<Op, candor::detail::pointee<Out>>, op);
}

} // namespace sycl
