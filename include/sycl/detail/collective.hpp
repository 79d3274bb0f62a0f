// Group functions, group algorithms and reductions are built from the operations in this header. These use shuffles
// within a sub-group, and one slot of local memory for each sub-group to pass values between sub-groups.
//
// Every group function orders the memory accesses of its group, which a shuffle alone does not do. Each path through a
// group function therefore has at least a sub-group barrier.
#pragma once

#include <sycl/group.hpp>
#include <sycl/sub_group.hpp>

namespace candor::detail {

inline sycl::sub_group own_sub_group() noexcept { return private_access::make<sycl::sub_group>(); }

inline void barrier(sycl::sub_group) { __candor_sub_group_barrier(); }
template <int D> void barrier(sycl::group<D>) { __candor_barrier(); }

/// Returns the `value` of the work-item in `lane`.
template <bool Divergent = false, class T> T shuffle(T value, std::uint32_t lane) {
  constexpr std::size_t count = (sizeof(T) + 3) / 4;
  std::uint32_t words[count] = {};
  __builtin_memcpy(words, static_cast<void*>(&value), sizeof(T));
  for (std::uint32_t& word : words) word = __candor_shuffle(word, lane, Divergent);
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

/// Shuffles, and also orders the sub-group's memory accesses, as a group function must.
template <class T> T exchange(T value, std::uint32_t lane) {
  __candor_sub_group_barrier();
  return detail::shuffle(value, lane);
}

/// This is an array in local memory with one slot for each sub-group. A barrier follows the last access of every use,
/// so that the next use can begin at once.
template <class T> class group_slots {
public:
  void put(std::uint32_t slot, const T& value) const {
    __builtin_memcpy(address(slot), static_cast<const void*>(&value), sizeof(T));
  }
  const T& operator[](std::uint32_t slot) const { return start_[slot]; }
  T* address(std::uint32_t slot) const { return start_ + slot; }

private:
  T* start_ = static_cast<T*>(__candor_group_scratch(sizeof(T)));
};

/// This holds the combinations of the values of the earlier sub-groups, and of all of them.
template <class T> struct running_total {
  T before; ///< This is unspecified for the first sub-group.
  T all;
};

/// Combines one value of each sub-group, where the sub-groups take turns. Each adds to what the previous one has left.
/// The result has memory of its own, and only the last sub-group writes it. So one barrier is enough: all have read one
/// result before the next is written.
template <class T, class Op> running_total<T> combine_in_turn(sycl::sub_group own, T value, Op op) {
  const group_slots<T> slots;
  T* const result = static_cast<T*>(__candor_group_result(sizeof(T)));
  const std::uint32_t position = own.get_group_linear_id();
  T before = value;
  if (position != 0) {
    before = slots[position - 1];
    value = static_cast<T>(op(before, value));
  }
  T* const next = position + 1 == own.get_group_linear_range() ? result : slots.address(position);
  __builtin_memcpy(static_cast<void*>(next), static_cast<const void*>(&value), sizeof(T));
  __candor_barrier();
  return {before, *result};
}

template <class T> T broadcast(sycl::sub_group, T value, std::size_t source) {
  return detail::exchange(value, static_cast<std::uint32_t>(source));
}

template <int D, class T> T broadcast(sycl::group<D> group, T value, std::size_t source) {
  const group_slots<T> slots;
  if (group.get_local_linear_id() == source || __candor_is_hierarchical()) slots.put(0, value);
  __candor_barrier();
  const T result = slots[0];
  __candor_barrier();
  return result;
}

/// Combines the values of all work-items in order, and returns the result to each of them.
template <class T, class Op> T reduce_lanes(sycl::sub_group group, T value, Op op) {
  const std::uint32_t lane = group.get_local_linear_id();
  const std::uint32_t size = group.get_local_linear_range();
  const std::uint32_t full = __candor_sub_group_max_size();
  for (std::uint32_t distance = 1; distance < full; distance *= 2) {
    // Only lane 0's result is used. It depends only on lanes whose partner is a higher lane, so the operands' order is
    // right where it matters.
    const T other = detail::shuffle(value, lane ^ distance);
    if (size == full || (lane ^ distance) < size) value = static_cast<T>(op(value, other));
  }
  return detail::shuffle(value, 0);
}

/// Reduces `count` copies of one value. In the work-group scope of a hierarchical kernel, every work-item has the
/// leader's value.
template <class T, class Op> T reduce_copies(std::size_t count, T value, Op op) {
  __candor_barrier();
  T total = value;
  for (std::size_t i = 1; i < count; ++i) total = static_cast<T>(op(total, value));
  return total;
}

template <class T, class Op> T reduce(sycl::sub_group group, T value, Op op) {
  if (__candor_is_hierarchical()) return detail::reduce_copies(group.get_local_linear_range(), value, op);
  __candor_sub_group_barrier();
  return detail::reduce_lanes(group, value, op);
}

template <int D, class T, class Op> T reduce(sycl::group<D> group, T value, Op op) {
  if (__candor_is_hierarchical()) return detail::reduce_copies(group.get_local_linear_range(), value, op);
  const sycl::sub_group own = own_sub_group();
  value = detail::reduce_lanes(own, value, op);
  const std::uint32_t count = own.get_group_linear_range();
  if (count == 1) {
    __candor_sub_group_barrier();
    return value;
  }
  if (__candor_sub_groups_take_turns()) return detail::combine_in_turn(own, value, op).all;

  const group_slots<T> slots;
  if (own.leader()) slots.put(own.get_group_linear_id(), value);
  __candor_barrier();
  T total = slots[0];
  for (std::uint32_t slot = 1; slot < count; ++slot) total = static_cast<T>(op(total, slots[slot]));
  __candor_barrier();
  return total;
}

/// This holds the two results that a scan gives a work-item.
template <class T> struct prefix {
  T inclusive;
  T exclusive; ///< This is unspecified for the first work-item of the group.
};

/// Scans the sub-group's values. If `total` is not null, it receives the combination of all of them.
template <class T, class Op> prefix<T> scan_lanes(sycl::sub_group group, T value, Op op, T* total = nullptr) {
  const std::uint32_t lane = group.get_local_linear_id();
  const std::uint32_t full = __candor_sub_group_max_size();
  for (std::uint32_t distance = 1; distance < full; distance *= 2) {
    const T earlier = detail::shuffle(value, __candor_shifted_lane(distance, true));
    if (lane >= distance) value = static_cast<T>(op(earlier, value));
  }
  if (total) *total = detail::shuffle(value, group.get_local_linear_range() - 1);
  return {value, detail::shuffle(value, __candor_shifted_lane(1, true))};
}

template <class T, class Op> prefix<T> scan(sycl::sub_group group, T value, Op op, T* total = nullptr) {
  __candor_sub_group_barrier();
  return detail::scan_lanes(group, value, op, total);
}

/// Combines the last value of each sub-group.
template <class T, class Op> running_total<T> combine_last_lanes(sycl::sub_group own, T value, Op op) {
  const std::uint32_t last = own.get_local_linear_range() - 1;
  if (__candor_sub_groups_take_turns()) return detail::combine_in_turn(own, detail::shuffle(value, last), op);

  const group_slots<T> slots;
  const std::uint32_t position = own.get_group_linear_id();
  const std::uint32_t count = own.get_group_linear_range();
  if (own.get_local_linear_id() == last) slots.put(position, value);
  __candor_barrier();
  T before = slots[0];
  T all = before;
  // Every work-item runs all iterations, so the loop unrolls without branches.
  for (std::uint32_t slot = 1; slot < count; ++slot) {
    if (slot == position) before = all;
    all = static_cast<T>(op(all, slots[slot]));
  }
  __candor_barrier();
  return {before, all};
}

template <int D, class T, class Op> prefix<T> scan(sycl::group<D>, T value, Op op, T* total = nullptr) {
  const sycl::sub_group own = own_sub_group();
  if (own.get_group_linear_range() == 1 || __candor_is_hierarchical()) return detail::scan(own, value, op, total);
  const prefix<T> result = detail::scan_lanes(own, value, op);
  const running_total<T> sums = detail::combine_last_lanes(own, result.inclusive, op);
  if (total) *total = sums.all;
  if (own.get_group_linear_id() == 0) return result;
  return {static_cast<T>(op(sums.before, result.inclusive)),
          own.leader() ? sums.before : static_cast<T>(op(sums.before, result.exclusive))};
}

inline bool any(sycl::sub_group, bool vote) {
  __candor_sub_group_barrier();
  return __candor_ballot(vote) != 0;
}

template <int D> bool any(sycl::group<D> group, bool vote) {
  return detail::reduce(group, vote, [](bool a, bool b) { return a || b; });
}

/// This is an optional value that can be shuffled as bytes. Reductions use it where an operation has no identity.
template <class T> class maybe {
public:
  maybe() = default;
  maybe(const T& value) : present_(true) { __builtin_memcpy(bytes_, static_cast<const void*>(&value), sizeof(T)); }

  explicit operator bool() const { return present_; }
  T operator*() const { return __builtin_bit_cast(T, bytes_); }

  /// Combines this value with the next one. If either is missing, the result is the other.
  template <class Op> maybe then(const maybe& next, const Op& op) const {
    if (!present_) return next;
    if (!next) return *this;
    return maybe(static_cast<T>(op(**this, *next)));
  }

private:
  alignas(T) unsigned char bytes_[sizeof(T)] = {};
  bool present_ = false;
};

} // namespace candor::detail
