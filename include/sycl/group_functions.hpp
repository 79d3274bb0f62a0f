#pragma once

#include <sycl/detail/collective.hpp>
#include <sycl/detail/partial_group.hpp>

namespace candor::detail {
template <class Group> using if_sub_group = when<std::is_convertible_v<Group, sycl::sub_group>>;
} // namespace candor::detail

namespace sycl {

template <class T> struct is_group : std::false_type {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <> struct is_group<sub_group> : std::true_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

template <class Group, candor::detail::when<is_group_v<Group>> = 0>
void group_barrier(Group g, memory_scope scope = Group::fence_scope) {
  const bool wider = scope > Group::fence_scope;
  if (wider) __candor_fence(static_cast<int>(memory_order::release), static_cast<int>(scope));
  candor::detail::barrier(g);
  if (wider) __candor_fence(static_cast<int>(memory_order::acquire), static_cast<int>(scope));
}

template <class Group, class T, candor::detail::when<is_group_v<Group>> = 0>
T group_broadcast(Group g, T value, typename Group::linear_id_type source = 0) {
  return candor::detail::broadcast(g, value, source);
}

template <class Group, class T, candor::detail::when<is_group_v<Group>> = 0>
T group_broadcast(Group g, T value, typename Group::id_type source) {
  return candor::detail::broadcast(g, value, candor::detail::linearize(source, g.get_local_range()));
}

template <class Group, class T, candor::detail::if_sub_group<Group> = 0>
T select_from_group(Group, T value, sub_group::id_type source) {
  return candor::detail::exchange(value, static_cast<std::uint32_t>(source[0]));
}

// SYCL leaves the result of a shift from outside the sub-group unspecified. It is the caller's own value, as in CUDA.

template <class Group, class T, candor::detail::if_sub_group<Group> = 0>
T shift_group_left(Group, T value, sub_group::linear_id_type delta = 1) {
  return candor::detail::exchange(value, __candor_shifted_lane(delta, false));
}

template <class Group, class T, candor::detail::if_sub_group<Group> = 0>
T shift_group_right(Group, T value, sub_group::linear_id_type delta = 1) {
  return candor::detail::exchange(value, __candor_shifted_lane(delta, true));
}

template <class Group, class T, candor::detail::if_sub_group<Group> = 0>
T permute_group_by_xor(Group, T value, sub_group::linear_id_type mask) {
  return candor::detail::exchange(value, __candor_sub_group_lane() ^ mask);
}

template <class T> T sub_group::shuffle(T value, id_type source) const {
  return sycl::select_from_group(*this, value, source);
}
template <class T> T sub_group::shuffle_down(T value, linear_id_type delta) const {
  return sycl::shift_group_left(*this, value, delta);
}
template <class T> T sub_group::shuffle_up(T value, linear_id_type delta) const {
  return sycl::shift_group_right(*this, value, delta);
}
template <class T> T sub_group::shuffle_xor(T value, id_type mask) const {
  return sycl::permute_group_by_xor(*this, value, static_cast<linear_id_type>(mask[0]));
}

} // namespace sycl
