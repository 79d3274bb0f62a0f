#pragma once

#include <sycl/detail/collective.hpp>

namespace sycl {

template <class T> struct is_group : std::false_type {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <> struct is_group<sub_group> : std::true_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

template <class Group, candor::detail::when<is_group_v<Group>> = 0>
void group_barrier(Group, memory_scope scope = Group::fence_scope) {
  const bool wider = scope > Group::fence_scope;
  if (wider) __candor_fence(static_cast<int>(memory_order::release), static_cast<int>(scope));
  std::is_same_v<Group, sub_group> ? __candor_sub_group_barrier() : __candor_barrier();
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

template <class T> T select_from_group(sub_group, T value, sub_group::id_type source) {
  return candor::detail::exchange(value, static_cast<std::uint32_t>(source[0]));
}

template <class T> T shift_group_left(sub_group g, T value, sub_group::linear_id_type delta = 1) {
  return candor::detail::exchange(value, g.get_local_linear_id() + delta);
}

template <class T> T shift_group_right(sub_group g, T value, sub_group::linear_id_type delta = 1) {
  return candor::detail::exchange(value, g.get_local_linear_id() - delta);
}

template <class T> T permute_group_by_xor(sub_group g, T value, sub_group::linear_id_type mask) {
  return candor::detail::exchange(value, g.get_local_linear_id() ^ mask);
}

} // namespace sycl
