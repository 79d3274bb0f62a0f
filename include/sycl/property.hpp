#pragma once

#include <sycl/detail/runtime.hpp>

#include <memory>

#if __has_include(<bits/std_mutex.h>)
#include <bits/std_mutex.h> // This declares std::mutex, and compiles much faster than <mutex>.
#else
#include <mutex>
#endif

namespace candor::detail {

enum class property_owner { queue, buffer, accessor, reduction, image, graph, graph_node };

/// This is the base of a property. Each property has one bit in a property_list.
template <property_owner Owner, unsigned Bit> struct flag_property {
  static constexpr property_owner owner = Owner;
  static constexpr std::uint64_t bit = std::uint64_t{1} << Bit;
};

/// This holds the values of the properties that are more than a flag.
struct property_values {
  std::mutex* mutex = nullptr;
  std::shared_ptr<void> object; ///< This is a buffer's context, or the nodes that a graph's node depends on.
};

template <property_owner Owner, unsigned Bit> class mutex_property : public flag_property<Owner, Bit> {
public:
  mutex_property(std::mutex& mutex) : mutex_(&mutex) {}
  mutex_property(internal, const property_values& values) : mutex_(values.mutex) {}
  std::mutex* get_mutex_ptr() const { return mutex_; }
  void put_into(property_values& values) const { values.mutex = mutex_; }

private:
  std::mutex* mutex_;
};

template <property_owner Owner, unsigned Bit, class Context = sycl::context>
class context_property : public flag_property<Owner, Bit> {
public:
  context_property(const Context& context) : context_(private_access::impl(context)) {}
  context_property(internal, const property_values& values)
      : context_(std::static_pointer_cast<runtime::Context>(values.object)) {}
  Context get_context() const { return private_access::make<Context>(context_); }
  void put_into(property_values& values) const { values.object = context_; }

private:
  std::shared_ptr<runtime::Context> context_;
};

template <class T, class = void> inline constexpr bool is_property = false;
template <class T>
inline constexpr bool is_property<T, std::enable_if_t<std::is_same_v<decltype(T::owner), const property_owner>>> = true;

/// Each class that accepts properties specializes this trait.
template <property_owner Owner, class Class> inline constexpr bool owns_properties = false;

[[noreturn]] void throw_missing_property();

} // namespace candor::detail

namespace sycl {

namespace property {
namespace queue {
struct in_order : candor::detail::flag_property<candor::detail::property_owner::queue, 0> {};
struct enable_profiling : candor::detail::flag_property<candor::detail::property_owner::queue, 1> {};
} // namespace queue
namespace buffer {
struct use_host_ptr : candor::detail::flag_property<candor::detail::property_owner::buffer, 2> {};
using use_mutex = candor::detail::mutex_property<candor::detail::property_owner::buffer, 5>;
using context_bound = candor::detail::context_property<candor::detail::property_owner::buffer, 6>;
} // namespace buffer
namespace image {
struct use_host_ptr : candor::detail::flag_property<candor::detail::property_owner::image, 7> {};
using use_mutex = candor::detail::mutex_property<candor::detail::property_owner::image, 8>;
using context_bound = candor::detail::context_property<candor::detail::property_owner::image, 9>;
} // namespace image
struct no_init : candor::detail::flag_property<candor::detail::property_owner::accessor, 3> {};
namespace reduction {
struct initialize_to_identity : candor::detail::flag_property<candor::detail::property_owner::reduction, 4> {};
} // namespace reduction
} // namespace property

inline constexpr property::no_init no_init{};

// The provisional SYCL 2020 standard had this spelling.
namespace property {
using noinit = no_init;
} // namespace property
inline constexpr property::no_init noinit{};

template <class T> struct is_property : std::bool_constant<candor::detail::is_property<T>> {};
template <class T> inline constexpr bool is_property_v = is_property<T>::value;

template <class T, class Class, class = void> struct is_property_of : std::false_type {};
template <class T, class Class>
struct is_property_of<T, Class, std::enable_if_t<is_property_v<T>>>
    : std::bool_constant<candor::detail::owns_properties<T::owner, Class>> {};
template <class T, class Class> inline constexpr bool is_property_of_v = is_property_of<T, Class>::value;

class property_list {
public:
  template <class... Properties, candor::detail::when<(is_property_v<Properties> && ...)> = 0>
  property_list(const Properties&... properties) noexcept : flags_((Properties::bit | ... | 0U)) {
    (keep(properties), ...);
  }

  template <class Property> bool has_property() const noexcept { return (flags_ & Property::bit) != 0; }

  template <class Property> Property get_property() const {
    if (!has_property<Property>()) candor::detail::throw_missing_property();
    if constexpr (std::is_empty_v<Property>)
      return {};
    else
      return {candor::detail::internal(), values_};
  }

private:
  template <class Property> void keep([[maybe_unused]] const Property& property) noexcept {
    if constexpr (!std::is_empty_v<Property>) property.put_into(values_);
  }

  std::uint64_t flags_;
  candor::detail::property_values values_;
};

} // namespace sycl

/// Defines `has_property` and `get_property` in a class that keeps its property_list.
#define CANDOR_PROPERTY_QUERIES(list)                                                                                  \
  template <class Property> bool has_property() const noexcept { return (list).template has_property<Property>(); }    \
  template <class Property> Property get_property() const { return (list).template get_property<Property>(); }
