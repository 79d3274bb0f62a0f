// sycl_ext_oneapi_group_load_store: a group moves a block of elements between memory and its work-items' variables.
#pragma once

#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/span.hpp>
#include <sycl/vec.hpp>

namespace sycl::ext::oneapi::experimental {

/// A work-item's elements are neighbours in memory if they are blocked, and a group's size apart if they are striped.
enum class data_placement_enum { blocked, striped };

struct data_placement_key : candor::detail::compile_time_key<candor::detail::property_id::data_placement> {
  template <data_placement_enum Placement>
  using value_t = property_value<data_placement_key, std::integral_constant<data_placement_enum, Placement>>;
};
template <data_placement_enum Placement> inline constexpr data_placement_key::value_t<Placement> data_placement{};
inline constexpr data_placement_key::value_t<data_placement_enum::blocked> data_placement_blocked{};
inline constexpr data_placement_key::value_t<data_placement_enum::striped> data_placement_striped{};

// The next three properties are promises that allow optimisations. Candor needs none of them, because lowering
// specialises a kernel for its group size and for the alignment of its pointers.

struct contiguous_memory_key : candor::detail::compile_time_key<candor::detail::property_id::contiguous_memory> {
  using value_t = property_value<contiguous_memory_key>;
};
inline constexpr contiguous_memory_key::value_t contiguous_memory{};

struct full_group_key : candor::detail::compile_time_key<candor::detail::property_id::full_group> {
  using value_t = property_value<full_group_key>;
};
inline constexpr full_group_key::value_t full_group{};

struct alignment_key : candor::detail::compile_time_key<candor::detail::property_id::alignment> {
  template <int Bytes> using value_t = property_value<alignment_key, std::integral_constant<int, Bytes>>;
};
template <int Bytes> inline constexpr alignment_key::value_t<Bytes> alignment{};

} // namespace sycl::ext::oneapi::experimental

namespace candor::detail {

template <class Properties> constexpr bool is_striped() {
  using key = experimental::data_placement_key;
  if constexpr (Properties::template has_property<key>())
    return Properties::template get_property<key>() == experimental::data_placement_striped;
  else
    return false;
}

/// Calls `transfer(element, position)` for each of the work-item's `count` elements, with its position in the block.
/// The barriers let the group read what it has just written, and overwrite what it has just read.
template <class Properties, class Group, class Transfer>
void transfer_block(Group group, std::size_t count, const Transfer& transfer) {
  const std::size_t own = group.get_local_linear_id();
  const std::size_t group_size = group.get_local_linear_range();
  sycl::group_barrier(group);
  for (std::size_t element = 0; element < count; ++element) {
    const std::size_t position = is_striped<Properties>() ? own + element * group_size : own * count + element;
    transfer(element, static_cast<std::ptrdiff_t>(position));
  }
  sycl::group_barrier(group);
}

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

template <class Group, class Iterator, class T, std::size_t N, class Properties = empty_properties_t>
void group_load(Group g, Iterator in, span<T, N> out, Properties = {}) {
  candor::detail::transfer_block<Properties>(g, out.size(), [&](std::size_t element, std::ptrdiff_t position) {
    out[element] = static_cast<T>(in[position]);
  });
}

template <class Group, class Iterator, class T, int N, class Properties = empty_properties_t>
void group_load(Group g, Iterator in, vec<T, N>& out, Properties given = {}) {
  experimental::group_load(g, in, span<T, N>(&out[0], N), given);
}

template <class Group, class Iterator, class T, class Properties = empty_properties_t>
void group_load(Group g, Iterator in, T& out, Properties given = {}) {
  experimental::group_load(g, in, span<T, 1>(&out, 1), given);
}

template <class Group, class T, std::size_t N, class Iterator, class Properties = empty_properties_t>
void group_store(Group g, span<T, N> in, Iterator out, Properties = {}) {
  using stored = typename std::iterator_traits<Iterator>::value_type;
  candor::detail::transfer_block<Properties>(g, in.size(), [&](std::size_t element, std::ptrdiff_t position) {
    out[position] = static_cast<stored>(in[element]);
  });
}

template <class Group, class T, int N, class Iterator, class Properties = empty_properties_t>
void group_store(Group g, const vec<T, N>& in, Iterator out, Properties given = {}) {
  experimental::group_store(g, span<const T, N>(&in[0], N), out, given);
}

template <class Group, class T, class Iterator, class Properties = empty_properties_t>
void group_store(Group g, const T& in, Iterator out, Properties given = {}) {
  experimental::group_store(g, span<const T, 1>(&in, 1), out, given);
}

} // namespace sycl::ext::oneapi::experimental
