// sycl_ext_oneapi_non_uniform_groups: groups that a program makes from parts of a sub-group.
#pragma once

#include <sycl/detail/assert_fail.hpp>
#include <sycl/detail/partial_group.hpp>
#include <sycl/group_functions.hpp>

namespace candor::detail {

constexpr std::uint64_t lanes_below(std::uint32_t count) {
  return count < 64 ? (std::uint64_t{1} << count) - 1 : ~std::uint64_t{0};
}

/// Describes any set of lanes that holds the caller's.
struct lane_set {
  std::uint64_t members() const { return bits; }
  std::uint32_t size() const { return count(bits); }
  static std::uint32_t largest_size() { return __candor_sub_group_max_size(); }
  std::uint32_t rank() const { return count(bits & lanes_below(__candor_sub_group_lane())); }

  /// Finds the lane by bisection.
  std::uint32_t lane_of(std::uint32_t rank) const {
    std::uint32_t lane = 0;
    for (std::uint32_t step = largest_size() / 2; step != 0; step /= 2)
      if (count(bits & lanes_below(lane + step)) <= rank) lane += step;
    return lane;
  }

  static std::uint32_t count(std::uint64_t some) { return static_cast<std::uint32_t>(__builtin_popcountll(some)); }

  std::uint64_t bits;
};

/// Describes the `Size` consecutive lanes around the caller's, which start at a multiple of `Size`.
template <std::uint32_t Size> struct lane_block {
  static std::uint64_t members() { return lanes_below(Size) << lane_of(0); }
  static constexpr std::uint32_t size() { return Size; }
  static constexpr std::uint32_t largest_size() { return Size; }
  static std::uint32_t rank() { return __candor_sub_group_lane() % Size; }
  static std::uint32_t lane_of(std::uint32_t rank) { return __candor_sub_group_lane() / Size * Size + rank; }
};

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

/// Holds any of its parent's work-items.
template <class Parent> class fragment : public candor::detail::partial_group<candor::detail::lane_set> {
public:
  using partial_group::partial_group;
};

/// Holds `Size` consecutive work-items of its parent.
template <std::size_t Size, class Parent>
class chunk : public candor::detail::partial_group<candor::detail::lane_block<Size>> {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0 && Size <= 64, "a chunk's size is a power of two, up to 64");
  using lanes = candor::detail::lane_block<Size>;

public:
  using candor::detail::partial_group<lanes>::partial_group;

  operator fragment<Parent>() const {
    return {
        candor::detail::internal(), {lanes::members()}, this->get_group_linear_id(), this->get_group_linear_range()};
  }
};

template <class T> struct is_fixed_topology_group : std::false_type {};
template <int Dimensions> struct is_fixed_topology_group<group<Dimensions>> : std::true_type {};
template <> struct is_fixed_topology_group<sycl::sub_group> : std::true_type {};
template <class T> inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;

template <class T> struct is_user_constructed_group : std::false_type {};
template <class Parent> struct is_user_constructed_group<fragment<Parent>> : std::true_type {};
template <std::size_t Size, class Parent> struct is_user_constructed_group<chunk<Size, Parent>> : std::true_type {};
template <class T> inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;

/// Returns the work-items of `parent` whose `predicate` is the same as the caller's.
template <class Parent> fragment<Parent> binary_partition(Parent parent, bool predicate) {
  std::uint64_t all = 0;
  std::uint64_t in_favour = 0;
  if constexpr (std::is_same_v<Parent, sycl::sub_group>) {
    __candor_sub_group_barrier();
    all = candor::detail::lanes_below(parent.get_local_linear_range());
    in_favour = __candor_ballot(predicate);
  } else {
    static_assert(is_user_constructed_group_v<Parent>, "only a sub-group, or a part of one, can be partitioned");
    all = candor::detail::private_access::impl(parent).members();
    in_favour = candor::detail::ballot(parent, predicate);
  }
  return {candor::detail::internal(), {predicate ? in_favour : all & ~in_favour}, predicate, 2};
}

/// The size of `parent` must be a multiple of `Size`.
template <std::size_t Size, class Parent> chunk<Size, Parent> chunked_partition(Parent parent) {
  static_assert(std::is_same_v<Parent, sycl::sub_group> ||
                    (is_user_constructed_group_v<Parent> &&
                     !std::is_base_of_v<candor::detail::partial_group<candor::detail::lane_set>, Parent>),
                "only a sub-group or a chunk can be divided into chunks");
  // Devices differ in their sub-group sizes, so this holds on some and not on others. Lowering folds the test.
  if (Size > __candor_sub_group_max_size())
    __assert_fail("a chunk is no larger than a sub-group; give the kernel a sub_group_size", __FILE__, __LINE__,
                  __func__);
  sycl::group_barrier(parent);
  constexpr auto size = static_cast<std::uint32_t>(Size);
  return {candor::detail::internal(), {}, parent.get_local_linear_id() / size, parent.get_local_linear_range() / size};
}

// An earlier version of the extension has these names.
template <class Parent> using ballot_group = fragment<Parent>;
template <std::size_t Size, class Parent> using fixed_size_group = chunk<Size, Parent>;
using opportunistic_group = fragment<sycl::sub_group>;

template <class Parent> fragment<Parent> get_ballot_group(Parent parent, bool predicate) {
  return experimental::binary_partition(parent, predicate);
}
template <std::size_t Size, class Parent> chunk<Size, Parent> get_fixed_size_group(Parent parent) {
  return experimental::chunked_partition<Size>(parent);
}

namespace this_kernel {

/// Returns work-items that happen to make this call together. They always include the caller.
template <class Group = opportunistic_group> Group get_opportunistic_group() {
  return {candor::detail::internal(), {__candor_active_lanes()}, 0, 1};
}

} // namespace this_kernel

namespace this_work_item {
using this_kernel::get_opportunistic_group;
} // namespace this_work_item

} // namespace sycl::ext::oneapi::experimental

namespace sycl {

template <class Parent> struct is_group<ext::oneapi::experimental::fragment<Parent>> : std::true_type {};
template <std::size_t Size, class Parent>
struct is_group<ext::oneapi::experimental::chunk<Size, Parent>> : std::true_type {};

template <class Lanes, class T>
T select_from_group(const candor::detail::partial_group<Lanes>& group, T value, id<1> source) {
  return candor::detail::broadcast(group, value, source[0]);
}

template <class Lanes, class T>
T shift_group_left(const candor::detail::partial_group<Lanes>& group, T value, std::uint32_t delta = 1) {
  return candor::detail::broadcast(group, value, group.get_local_linear_id() + delta);
}

template <class Lanes, class T>
T shift_group_right(const candor::detail::partial_group<Lanes>& group, T value, std::uint32_t delta = 1) {
  return candor::detail::broadcast(group, value, group.get_local_linear_id() - delta);
}

template <class Lanes, class T>
T permute_group_by_xor(const candor::detail::partial_group<Lanes>& group, T value, std::uint32_t mask) {
  return candor::detail::broadcast(group, value, group.get_local_linear_id() ^ mask);
}

} // namespace sycl
