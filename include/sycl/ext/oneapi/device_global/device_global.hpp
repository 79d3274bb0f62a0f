// sycl_ext_oneapi_device_global: global variables of which each device has its own instance in each context.
#pragma once

#include <sycl/detail/device_global_copy.hpp>
#include <sycl/multi_ptr.hpp>

namespace sycl::ext::oneapi::experimental {

/// This promises that only one device image uses the variable. Candor shares every variable among all images.
struct device_image_scope_key : candor::detail::compile_time_key<candor::detail::property_id::device_image_scope> {
  using value_t = property_value<device_image_scope_key>;
};
inline constexpr device_image_scope_key::value_t device_image_scope{};

/// This says which copies the host may make.
enum class host_access_enum { read, write, read_write, none };

struct host_access_key : candor::detail::compile_time_key<candor::detail::property_id::host_access> {
  template <host_access_enum Access>
  using value_t = property_value<host_access_key, std::integral_constant<host_access_enum, Access>>;
};
template <host_access_enum Access> inline constexpr host_access_key::value_t<Access> host_access{};
inline constexpr host_access_key::value_t<host_access_enum::read> host_access_read{};
inline constexpr host_access_key::value_t<host_access_enum::write> host_access_write{};
inline constexpr host_access_key::value_t<host_access_enum::read_write> host_access_read_write{};
inline constexpr host_access_key::value_t<host_access_enum::none> host_access_none{};

/// The object on the host holds the initial value. Each instance starts as a copy of the whole object, and lowering
/// replaces the object's address by that of the instance.
template <class T, class Properties> class device_global {
  static_assert(std::is_trivially_destructible_v<T>, "the value of a device_global is never destroyed");
  static_assert(alignof(T) <= 128, "device memory is aligned to 128 bytes at most");

  template <class... Arguments>
  using if_values = candor::detail::when<!(candor::detail::is_device_global<std::decay_t<Arguments>> || ...)>;

public:
  using element_type = std::remove_extent_t<T>;

  constexpr device_global() noexcept(std::is_nothrow_default_constructible_v<T>) : storage_{} {}

  // The arguments are no longer constant expressions here, so `device_global<float> x{0.5}` would be a narrowing.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wmissing-braces"
  template <class... Arguments, if_values<Arguments...> = 0>
  constexpr explicit device_global(Arguments&&... arguments) : storage_(std::in_place, arguments...) {}

private:
  struct storage {
    constexpr storage() : value{} {}
    template <class... Arguments> constexpr storage(std::in_place_t, Arguments&... arguments) : value{arguments...} {}

    alignas(16) alignas(T) T value;
  };
#pragma GCC diagnostic pop

public:
  /// These two copy the initial value.
  constexpr device_global(const device_global& other) : storage_(other.storage_) {}
  template <class U, class Others, candor::detail::when<std::is_convertible_v<U, T>> = 0>
  constexpr device_global(const device_global<U, Others>& other) : storage_(std::in_place, other.storage_.value) {}

  device_global(const device_global&&) = delete;
  device_global& operator=(const device_global&) = delete;

  /// With a destructor, the host has the variable even if only the device parse names it.
  ~device_global() {}

  T& get() noexcept { return storage_.value; }
  const T& get() const noexcept { return storage_.value; }
  operator T&() noexcept { return get(); }
  operator const T&() const noexcept { return get(); }

  template <access::decorated Decoration> auto get_multi_ptr() noexcept {
    return global_ptr<T, Decoration>(__builtin_addressof(get()));
  }
  template <access::decorated Decoration> auto get_multi_ptr() const noexcept {
    return global_ptr<const T, Decoration>(__builtin_addressof(get()));
  }

  device_global& operator=(const T& value) noexcept {
    get() = value;
    return *this;
  }

  // The index is a template parameter so that these are a better match than the built-in operator.
  template <class Index, class U = T> auto operator[](Index index) noexcept -> decltype(std::declval<U&>()[index]) {
    return get()[index];
  }
  template <class Index, class U = T>
  auto operator[](Index index) const noexcept -> decltype(std::declval<const U&>()[index]) {
    return get()[index];
  }

  T& operator->() noexcept { return get(); }
  const T& operator->() const noexcept { return get(); }

  template <class Key> static constexpr bool has_property() { return Properties::template has_property<Key>(); }
  template <class Key> static constexpr auto get_property() { return Properties::template get_property<Key>(); }

private:
  template <class, class> friend class device_global;
  friend class sycl::handler;

  static constexpr bool allows(host_access_enum copy) {
    if constexpr (has_property<host_access_key>()) {
      constexpr host_access_enum allowed = get_property<host_access_key>().value;
      return allowed == copy || allowed == host_access_enum::read_write;
    } else {
      return true;
    }
  }

  template <class Element>
  Element* locate(handler& group, std::size_t first, std::size_t count, candor::source_location where) const {
    const std::size_t offset = reinterpret_cast<const char*>(&storage_) - reinterpret_cast<const char*>(this);
    return static_cast<Element*>(candor::detail::locate(
        group, {&header_, sizeof *this, offset, sizeof(T), sizeof(Element), first, count}, where));
  }

  template <class Element>
  const Element* source(handler& group, std::size_t first, std::size_t count, candor::source_location where) const {
    static_assert(allows(host_access_enum::read), "the host_access of this device_global forbids copies from it");
    return locate<Element>(group, first, count, where);
  }

  template <class Element>
  Element* destination(handler& group, std::size_t first, std::size_t count, candor::source_location where) {
    static_assert(allows(host_access_enum::write), "the host_access of this device_global forbids copies to it");
    return locate<Element>(group, first, count, where);
  }

  candor::detail::device_global_header header_;
  storage storage_;
};

template <class T, class Properties>
struct is_property_key_of<device_image_scope_key, device_global<T, Properties>> : std::true_type {};
template <class T, class Properties>
struct is_property_key_of<host_access_key, device_global<T, Properties>> : std::true_type {};

} // namespace sycl::ext::oneapi::experimental
