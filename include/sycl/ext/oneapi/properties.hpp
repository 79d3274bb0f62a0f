// sycl_ext_oneapi_properties: property lists whose type says which properties they hold.
#pragma once

#include <sycl/detail/runtime.hpp>

namespace candor::detail {

/// Identifies each property key. A list is sorted by it, so its type does not depend on the order of the arguments.
enum class property_id {
  alignment,
  build_options,
  contiguous_memory,
  data_placement,
  device_has,
  device_image_scope,
  full_group,
  grf_size,
  grf_size_automatic,
  host_access,
  include_files,
  max_linear_work_group_size,
  max_work_group_size,
  nd_range_kernel,
  range_kernel,
  registered_names,
  save_log,
  single_task_kernel,
  sub_group_size,
  work_group_scratch_size,
  work_group_size,
  work_group_size_hint,
};

/// This is the base of each key whose values are types of their own, such as `sub_group_size_key`.
template <property_id Id> struct compile_time_key {
  static constexpr property_id key_id = Id;
};

/// This is the base of each property whose value is known only at run time. Such a property is its own key.
template <class Property, property_id Id> struct run_time_property {
  using key_t = Property;
  static constexpr property_id key_id = Id;
};

template <class T, class = void> inline constexpr bool is_key = false;
template <class T> inline constexpr bool is_key<T, std::void_t<decltype(T::key_id)>> = true;

template <class T, class = void> inline constexpr bool has_key = false;
template <class T> inline constexpr bool has_key<T, std::void_t<typename T::key_t>> = is_key<typename T::key_t>;

/// Gives a property with exactly one constant the members `value` and `value_t`.
template <class... Constants> struct property_constant {};
template <class T, T Value> struct property_constant<std::integral_constant<T, Value>> {
  using value_t = std::integral_constant<T, Value>;
  static constexpr T value = Value;
};

/// Holds the types of a list's properties, in the order of their keys.
template <class... Properties> struct property_pack {};

template <std::size_t Rank, class Property> struct ranked_property {};

template <class Property, class... All>
inline constexpr std::size_t rank_among = (0U + ... + (All::key_t::key_id < Property::key_t::key_id ? 1U : 0U));

template <class Property, class... All>
inline constexpr std::size_t uses_of_key = (0U + ... + (All::key_t::key_id == Property::key_t::key_id ? 1U : 0U));

/// Has one base for each property, so that overload resolution can look a property up by its rank.
template <class... All> struct property_ranking : ranked_property<rank_among<All, All...>, All>... {
  static_assert(((uses_of_key<All, All...> == 1) && ...), "a property list cannot have the same property twice");
};

template <std::size_t Rank, class Property> Property property_of_rank(const ranked_property<Rank, Property>&);

template <class Ranking, std::size_t... Ranks>
property_pack<decltype(detail::property_of_rank<Ranks>(Ranking()))...> pack_by_rank(std::index_sequence<Ranks...>);

template <class... Properties>
using sorted_pack =
    decltype(detail::pack_by_rank<property_ranking<Properties...>>(std::index_sequence_for<Properties...>()));

/// Returns the argument whose key is `Key`.
template <class Key, class First, class... Rest>
constexpr const auto& property_with_key(const First& first, [[maybe_unused]] const Rest&... rest) {
  if constexpr (std::is_same_v<typename First::key_t, Key>)
    return first;
  else
    return detail::property_with_key<Key>(rest...);
}

/// Returns the argument of type `Property`. A compile-time property has no state, so it need not be among them.
template <class Property, class... Given> constexpr Property initial_property([[maybe_unused]] const Given&... given) {
  if constexpr (std::is_empty_v<Property>)
    return Property();
  else
    return detail::property_with_key<Property>(given...);
}

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

/// The value of a compile-time property is a specialisation of this template.
template <class Key, class... Constants> struct property_value : candor::detail::property_constant<Constants...> {
  using key_t = Key;
};

template <class Key, class... A, class... B>
constexpr bool operator==(const property_value<Key, A...>&, const property_value<Key, B...>&) {
  return std::is_same_v<property_value<Key, A...>, property_value<Key, B...>>;
}
template <class Key, class... A, class... B>
constexpr bool operator!=(const property_value<Key, A...>& a, const property_value<Key, B...>& b) {
  return !(a == b);
}

template <class Pack> class properties;

template <class... Properties> class properties<candor::detail::property_pack<Properties...>> : Properties... {
  template <class Property> static constexpr bool holds = (std::is_same_v<Property, Properties> || ...);

public:
  /// Takes the properties in any order. Compile-time properties may be left out.
  template <class... Given, candor::detail::when<(holds<Given> && ...)> = 0>
  constexpr properties([[maybe_unused]] const Given&... given)
      : Properties(candor::detail::initial_property<Properties>(given...))... {}

  template <class Key> static constexpr bool has_property() {
    return (std::is_same_v<Key, typename Properties::key_t> || ...);
  }

  /// Returns a compile-time property.
  template <class Key, candor::detail::when<!candor::detail::has_key<Key>> = 0> static constexpr auto get_property() {
    static_assert(has_property<Key>(), "the list does not have this property; ask has_property first");
    return std::decay_t<decltype(candor::detail::property_with_key<Key>(std::declval<Properties>()...))>();
  }

  /// Returns a run-time property.
  template <class Key, candor::detail::when<candor::detail::has_key<Key>> = 0>
  constexpr const Key& get_property() const {
    static_assert(has_property<Key>(), "the list does not have this property; ask has_property first");
    return *this;
  }
};

template <class... Properties, candor::detail::when<(candor::detail::has_key<Properties> && ...)> = 0>
properties(Properties...) -> properties<candor::detail::sorted_pack<Properties...>>;

using empty_properties_t = properties<candor::detail::property_pack<>>;

template <class T> struct is_property_list : std::false_type {};
template <class Pack> struct is_property_list<properties<Pack>> : std::true_type {};
template <class T> inline constexpr bool is_property_list_v = is_property_list<T>::value;

template <class T> struct is_property_key : std::bool_constant<candor::detail::is_key<T>> {};
template <class T> inline constexpr bool is_property_key_v = is_property_key<T>::value;

template <class T> struct is_property_value : std::bool_constant<candor::detail::has_key<T>> {};
template <class T> inline constexpr bool is_property_value_v = is_property_value<T>::value;

/// A class that takes properties specialises this for each of its keys.
template <class Key, class Class> struct is_property_key_of : std::false_type {};
template <class Key, class Class> inline constexpr bool is_property_key_of_v = is_property_key_of<Key, Class>::value;

template <class T, class Class, class = void> struct is_property_value_of : std::false_type {};
template <class T, class Class>
struct is_property_value_of<T, Class, std::enable_if_t<is_property_value_v<T>>>
    : is_property_key_of<typename T::key_t, Class> {};
template <class T, class Class> inline constexpr bool is_property_value_of_v = is_property_value_of<T, Class>::value;

} // namespace sycl::ext::oneapi::experimental

namespace candor::detail {

namespace experimental = sycl::ext::oneapi::experimental;

template <class T> using if_property_list = when<experimental::is_property_list_v<T>>;

} // namespace candor::detail
