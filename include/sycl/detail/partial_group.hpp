// A partial group is a part of a sub-group, whose work-items communicate while the others may be anywhere else. This
// header gives such groups the operations of collective.hpp. A work-item's rank is its position in its partial group.
#pragma once

#include <sycl/detail/collective.hpp>

namespace candor::detail {

namespace no_adl {

/// `Lanes` says which lanes are members. It has `members()`, `size()`, `largest_size()`, `rank()` and `lane_of(rank)`.
template <class Lanes> class partial_group {
public:
  using id_type = sycl::id<1>;
  using range_type = sycl::range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr sycl::memory_scope fence_scope = sycl::memory_scope::sub_group;

  linear_id_type get_group_linear_id() const noexcept { return group_id_; }
  linear_id_type get_local_linear_id() const noexcept { return impl_.rank(); }
  linear_id_type get_group_linear_range() const noexcept { return group_count_; }
  linear_id_type get_local_linear_range() const noexcept { return impl_.size(); }

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  partial_group(internal, Lanes lanes, std::uint32_t group_id, std::uint32_t group_count) noexcept
      : impl_(lanes), group_id_(group_id), group_count_(group_count) {}

private:
  friend struct detail::private_access;

  Lanes impl_;
  std::uint32_t group_id_;
  std::uint32_t group_count_;
};

} // namespace no_adl

/// Returns the `value` of the work-item with that rank. If there is none, it returns the caller's own.
template <class Lanes, class T> T shuffle_among(const Lanes& lanes, T value, std::uint32_t rank) {
  const std::uint32_t lane = rank < lanes.size() ? lanes.lane_of(rank) : __candor_sub_group_lane();
  std::uint32_t words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<void*>(&value), sizeof(T));
  for (std::uint32_t& word : words) word = __candor_partial_shuffle(word, lane, lanes.members());
  __builtin_memcpy(static_cast<void*>(&value), words, sizeof(T));
  return value;
}

template <class Lanes> void barrier(const partial_group<Lanes>& group) {
  __candor_partial_barrier(private_access::impl(group).members());
}

/// Unlike the broadcast of a work-group, this allows each work-item a source of its own.
template <class Lanes, class T> T broadcast(const partial_group<Lanes>& group, T value, std::size_t source) {
  detail::barrier(group);
  return detail::shuffle_among(private_access::impl(group), value, static_cast<std::uint32_t>(source));
}

/// Returns one bit for each lane of the group whose `vote` is true.
template <class Lanes> std::uint64_t ballot(const partial_group<Lanes>& group, bool vote) {
  detail::barrier(group);
  return __candor_partial_ballot(vote, private_access::impl(group).members());
}

template <class Lanes> bool any(const partial_group<Lanes>& group, bool vote) {
  return detail::ballot(group, vote) != 0;
}

template <class Lanes, class T, class Op> T reduce(const partial_group<Lanes>& group, T value, Op op) {
  detail::barrier(group);
  const Lanes& lanes = private_access::impl(group);
  for (std::uint32_t distance = 1; distance < lanes.largest_size(); distance *= 2) {
    const std::uint32_t partner = lanes.rank() ^ distance;
    const T other = detail::shuffle_among(lanes, value, partner);
    if (partner < lanes.size()) value = static_cast<T>(op(value, other));
  }
  return detail::shuffle_among(lanes, value, 0);
}

template <class Lanes, class T, class Op>
prefix<T> scan(const partial_group<Lanes>& group, T value, Op op, T* total = nullptr) {
  detail::barrier(group);
  const Lanes& lanes = private_access::impl(group);
  const std::uint32_t rank = lanes.rank();
  for (std::uint32_t distance = 1; distance < lanes.largest_size(); distance *= 2) {
    const T earlier = detail::shuffle_among(lanes, value, rank - distance);
    if (rank >= distance) value = static_cast<T>(op(earlier, value));
  }
  if (total) *total = detail::shuffle_among(lanes, value, lanes.size() - 1);
  return {value, detail::shuffle_among(lanes, value, rank - 1)};
}

} // namespace candor::detail
