// A kernel gets properties from its launch and from its functor. Those that change how it is compiled reach the plugin
// as template arguments of its entry, and the others go to the runtime.
#pragma once

#include <candor/source_location.hpp>
#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/ext/oneapi/work_group_scratch_memory.hpp>

namespace sycl {
class kernel;
} // namespace sycl

namespace candor::detail {

/// In a launch that was given kernel properties, this takes the place of the kernel's name.
template <class Name, class Properties> struct name_and_properties;

/// Its `type` is what a launch with this property list passes on as the kernel's name.
template <class Name, class Properties, class Kernel> struct with_properties {
  static constexpr bool has_effect = experimental::has_compile_time_kernel_effect_v<Properties>;
  static_assert(!has_effect || !std::is_same_v<Kernel, sycl::kernel>,
                "a sycl::kernel is compiled already, so its launch cannot have properties such as sub_group_size");
  using type = std::conditional_t<has_effect, name_and_properties<Name, Properties>, Name>;
};

/// Takes a result of `with_properties` apart.
template <class Name> struct launched_as {
  using name = Name;
  using properties = void;
};
template <class Name, class Properties> struct launched_as<name_and_properties<Name, Properties>> {
  using name = Name;
  using properties = Properties;
};

template <class Kernel>
using result_of_get = std::decay_t<decltype(std::declval<Kernel&>().get(experimental::properties_tag()))>;

/// Its `type` is the property list that a functor has, or `void`.
template <class Kernel, class = int> struct embedded_properties {
  using type = void;
};
template <class Kernel> struct embedded_properties<Kernel, if_property_list<result_of_get<Kernel>>> {
  using type = result_of_get<Kernel>;
};

/// Reserves the local memory that `get_work_group_scratch_memory` returns.
void set_scratch_size(sycl::handler& group, std::size_t bytes, source_location where);

/// Gives the runtime the properties of a list that are known only at run time.
template <class Properties>
void set_launch_properties([[maybe_unused]] sycl::handler& group, [[maybe_unused]] const Properties& properties,
                           [[maybe_unused]] source_location where) {
  using scratch = experimental::work_group_scratch_size;
  if constexpr (Properties::template has_property<scratch>())
    set_scratch_size(group, properties.template get_property<scratch>().value, where);
}

/// Does the same for the list of a functor that has one. Its `get` need not be const, so a copy is asked.
template <class Kernel>
void set_embedded_properties([[maybe_unused]] sycl::handler& group, [[maybe_unused]] const Kernel& kernel,
                             [[maybe_unused]] source_location where) {
  if constexpr (result_of_get<Kernel>::template has_property<experimental::work_group_scratch_size>()) {
    Kernel copy = kernel;
    detail::set_launch_properties(group, copy.get(experimental::properties_tag()), where);
  }
}

template <class Kernel>
inline constexpr bool has_embedded_properties = !std::is_void_v<typename embedded_properties<Kernel>::type>;

} // namespace candor::detail
