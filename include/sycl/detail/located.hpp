#pragma once

#include <candor/source_location.hpp>
#include <sycl/nd_range.hpp>

namespace candor::detail {

/// This parameter type also records the caller's line. `parallel_for` ends with a parameter pack, so it cannot have a
/// default argument of its own, but the implicit constructor of this type can.
template <class T> struct located {
  template <class U, when<std::is_convertible_v<U, T>> = 0>
  located(U&& value, CANDOR_CALLER) : value(std::forward<U>(value)), where(where) {}

  // These constructors accept a braced list such as `{rows, columns}`.
  template <class A, class B, when<std::is_same_v<T, sycl::range<2>> && std::is_convertible_v<B, std::size_t>> = 0>
  located(A a, B b, CANDOR_CALLER) : value(static_cast<std::size_t>(a), static_cast<std::size_t>(b)), where(where) {}

  template <class A, class B, class C,
            when<std::is_same_v<T, sycl::range<3>> && std::is_convertible_v<C, std::size_t>> = 0>
  located(A a, B b, C c, CANDOR_CALLER)
      : value(static_cast<std::size_t>(a), static_cast<std::size_t>(b), static_cast<std::size_t>(c)), where(where) {}

  T value;
  source_location where;
};

} // namespace candor::detail

/// Expands `X(type)` for each type of index space.
#define CANDOR_INDEX_SPACES(X) X(range<1>) X(range<2>) X(range<3>) X(nd_range<1>) X(nd_range<2>) X(nd_range<3>)
