// sycl_ext_oneapi_kernel_properties: a kernel's attributes as compile-time properties. The plugin knows each property
// by the name of its key, and reads its constants from its type.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/ext/oneapi/properties.hpp>

#include <array>

#ifdef __clang__
#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(property) __attribute__((annotate("candor.attribute:property", (property))))
#else
#define SYCL_EXT_ONEAPI_FUNCTION_PROPERTY(property)
#endif

namespace candor::detail {

/// This is the base of each key whose properties change how a kernel is compiled.
struct kernel_key_base {};

/// This is the base of a key whose property has a list of constants.
template <class Key, property_id Id, class T> struct kernel_key : compile_time_key<Id>, kernel_key_base {
  template <T... Values> using value_t = experimental::property_value<Key, std::integral_constant<T, Values>...>;
};

/// This is the base of a property that has one size for each dimension.
template <class Key, std::size_t... Sizes> struct sizes_property {
  using key_t = Key;

  constexpr std::size_t operator[](int dimension) const {
    constexpr std::size_t sizes[] = {Sizes...};
    return sizes[dimension];
  }
};

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

/// A functor gives its properties through a member function `get(properties_tag)`.
struct properties_tag {};

#define CANDOR_KERNEL_KEY(name, Type)                                                                                  \
  struct name##_key : candor::detail::kernel_key<name##_key, candor::detail::property_id::name, Type> {}

#define CANDOR_SIZES_PROPERTY(name)                                                                                    \
  CANDOR_KERNEL_KEY(name, std::size_t);                                                                                \
  template <std::size_t... Sizes>                                                                                      \
  struct property_value<name##_key, std::integral_constant<std::size_t, Sizes>...>                                     \
      : candor::detail::sizes_property<name##_key, Sizes...> {};                                                       \
  template <std::size_t... Sizes> inline constexpr name##_key::value_t<Sizes...> name {}

CANDOR_SIZES_PROPERTY(work_group_size);
CANDOR_SIZES_PROPERTY(work_group_size_hint);
CANDOR_SIZES_PROPERTY(max_work_group_size);

CANDOR_KERNEL_KEY(max_linear_work_group_size, std::size_t);
template <std::size_t Size> inline constexpr max_linear_work_group_size_key::value_t<Size> max_linear_work_group_size{};

CANDOR_KERNEL_KEY(sub_group_size, std::uint32_t);
template <std::uint32_t Size> inline constexpr sub_group_size_key::value_t<Size> sub_group_size{};

CANDOR_KERNEL_KEY(device_has, aspect);
template <aspect... Aspects> struct property_value<device_has_key, std::integral_constant<aspect, Aspects>...> {
  using key_t = device_has_key;
  static constexpr std::array<aspect, sizeof...(Aspects)> value{Aspects...};
};
template <aspect... Aspects> inline constexpr device_has_key::value_t<Aspects...> device_has{};

// Each of these two makes a free function a kernel.
CANDOR_KERNEL_KEY(nd_range_kernel, int);
template <int Dimensions> inline constexpr nd_range_kernel_key::value_t<Dimensions> nd_range_kernel{};
CANDOR_KERNEL_KEY(single_task_kernel, int);
inline constexpr single_task_kernel_key::value_t<> single_task_kernel{};

// This one is Candor's own, for the kernels that the Python package generates. They run over a plain range.
CANDOR_KERNEL_KEY(range_kernel, int);
template <int Dimensions> inline constexpr range_kernel_key::value_t<Dimensions> ext_candor_range_kernel{};

#undef CANDOR_SIZES_PROPERTY
#undef CANDOR_KERNEL_KEY

/// Tells whether a property, or any property of a list, changes how a kernel is compiled.
template <class Property> struct has_compile_time_kernel_effect : std::false_type {};
template <class Key, class... Constants>
struct has_compile_time_kernel_effect<property_value<Key, Constants...>>
    : std::is_base_of<candor::detail::kernel_key_base, Key> {};
template <class... Properties>
struct has_compile_time_kernel_effect<properties<candor::detail::property_pack<Properties...>>>
    : std::disjunction<has_compile_time_kernel_effect<Properties>...> {};
template <class Property>
inline constexpr bool has_compile_time_kernel_effect_v =
    has_compile_time_kernel_effect<std::remove_cv_t<Property>>::value;

} // namespace sycl::ext::oneapi::experimental
