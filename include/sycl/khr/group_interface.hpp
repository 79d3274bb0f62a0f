#pragma once

#include <sycl/khr/split_headers/version.hpp>
#include <sycl/nd_item.hpp>

namespace candor::detail {

/// `Group` is the SYCL 2020 group class to which the queries are forwarded.
template <class Group> class khr_group {
public:
  using id_type = typename Group::id_type;
  using linear_id_type = typename Group::linear_id_type;
  using range_type = typename Group::range_type;
  using size_type = linear_id_type;
  using sycl_2020_group = Group;
  static constexpr int dimensions = Group::dimensions;
  static constexpr sycl::memory_scope fence_scope = Group::fence_scope;

  khr_group(const Group& group) noexcept : group_(group) {}
  operator Group() const noexcept { return group_; }

  id_type id() const noexcept { return group_.get_group_id(); }
  linear_id_type linear_id() const noexcept { return group_.get_group_linear_id(); }
  range_type range() const noexcept { return group_.get_group_range(); }
  size_type size() const noexcept { return group_.get_local_linear_range(); }

  friend bool operator==(const khr_group& a, const khr_group& b) noexcept { return a.group_ == b.group_; }
  friend bool operator!=(const khr_group& a, const khr_group& b) noexcept { return !(a == b); }

private:
  Group group_;
};

} // namespace candor::detail

namespace sycl::khr {

template <int Dimensions = 1> class work_group : public candor::detail::khr_group<group<Dimensions>> {
public:
  work_group(const group<Dimensions>& own) noexcept : work_group::khr_group(own) {}
};

class sub_group : public candor::detail::khr_group<sycl::sub_group> {
public:
  using khr_group::khr_group;
  size_type max_size() const noexcept { return __candor_sub_group_max_size(); }
};

template <class Parent> class member_item {
public:
  using id_type = typename Parent::id_type;
  using linear_id_type = typename Parent::linear_id_type;
  using range_type = typename Parent::range_type;
  using size_type = typename Parent::size_type;
  static constexpr int dimensions = Parent::dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_item;

  id_type id() const noexcept { return group_.get_local_id(); }
  linear_id_type linear_id() const noexcept { return linear_id_; }
  range_type range() const noexcept { return group_.get_local_range(); }
  constexpr size_type size() const noexcept { return 1; }

  friend bool operator==(const member_item& a, const member_item& b) noexcept {
    return a.group_ == b.group_ && a.linear_id_ == b.linear_id_;
  }
  friend bool operator!=(const member_item& a, const member_item& b) noexcept { return !(a == b); }

private:
  friend struct candor::detail::private_access;
  member_item(candor::detail::internal, const Parent& parent) noexcept
      : group_(parent), linear_id_(group_.get_local_linear_id()) {}

  typename Parent::sycl_2020_group group_;
  linear_id_type linear_id_;
};

template <class Group> member_item<Group> get_member_item(const Group& group) noexcept {
  return candor::detail::private_access::make<member_item<Group>>(group);
}
template <class Group> bool leader_of(const Group& group) noexcept { return get_member_item(group).linear_id() == 0; }

} // namespace sycl::khr
