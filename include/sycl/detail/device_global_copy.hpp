// This header has what the copies of `handler` and `queue` need to know about a `device_global`.
#pragma once

#include <candor/source_location.hpp>
#include <sycl/ext/oneapi/properties.hpp>

namespace sycl::ext::oneapi::experimental {
template <class T, class Properties = empty_properties_t> class device_global;
} // namespace sycl::ext::oneapi::experimental

namespace candor::detail {

/// Each `device_global` starts with this. The plugin finds such variables by the name of this type, and its layout is
/// part of the kernel image format.
struct device_global_header {
  /// The runtime numbers a variable at its first use. An address would not do, since a library that is loaded later
  /// may have another variable there.
  mutable std::uint64_t number = 0;
};

/// Describes the elements of a `device_global` that a copy reads or writes.
struct device_global_part {
  const device_global_header* variable;
  std::size_t variable_bytes; ///< This includes the header.
  std::size_t value_offset;
  std::size_t value_bytes;
  std::size_t element_bytes;
  std::size_t first;
  std::size_t count;
};

/// Returns the address of those elements for the handler's device and context. Throws if they are out of range.
void* locate(sycl::handler& group, const device_global_part& part, source_location where);

template <class T> inline constexpr bool is_device_global = false;
template <class T, class Properties>
inline constexpr bool is_device_global<experimental::device_global<T, Properties>> = true;

template <class T> using innermost_element = std::remove_const_t<std::remove_all_extents_t<T>>;
// NOLINTNEXTLINE(bugprone-sizeof-expression): a type that is no array has one element
template <class T> inline constexpr std::size_t element_count = sizeof(T) / sizeof(innermost_element<T>);

} // namespace candor::detail
