#pragma once

#include <sycl/detail/runtime.hpp>

/// Declares an information descriptor of `Object`. Its `query` is defined in the runtime.
#define CANDOR_INFO(Object, name, ...)                                                                                 \
  struct name {                                                                                                        \
    using return_type = __VA_ARGS__;                                                                                   \
    static __VA_ARGS__ query(const ::sycl::Object&);                                                                   \
  };

/// Defines `get_info` and `get_backend_info` in a class that has descriptors.
#define CANDOR_GET_INFO                                                                                                \
  template <class Descriptor> typename Descriptor::return_type get_info() const { return Descriptor::query(*this); }   \
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const {                              \
    return Descriptor::query(*this);                                                                                   \
  }
