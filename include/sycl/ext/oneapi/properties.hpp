// DPC++'s lists of properties, as far as kernels from source and free-function kernels take them.
#pragma once

#include <cstddef>
#include <type_traits>

namespace sycl::ext::oneapi::experimental {

template <class... Properties> class properties : Properties... {
public:
  constexpr properties(Properties... each) : Properties(static_cast<Properties&&>(each))... {}

  template <class Key> static constexpr bool has_property() { return (std::is_same_v<Key, Properties> || ...); }
  template <class Key> constexpr const Key& get_property() const { return *this; }
};

using empty_properties_t = properties<>;

} // namespace sycl::ext::oneapi::experimental
