// The runtime's objects, which the public classes point to, and the one way into those classes.
#pragma once

#include <sycl/detail/host_abi.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace candor::runtime {
class Buffer;
class Bundle;
class BundledKernel;
class Command;
class Context;
class Device;
class HostAccess;
class Kernel;
class Platform;
class Queue;
} // namespace candor::runtime

namespace sycl {
class context;
class device;
class event;
class handler;
class platform;
class queue;
} // namespace sycl

namespace candor::detail {

template <bool Condition> using when = std::enable_if_t<Condition, int>;

/// A parameter that takes no part in deduction.
template <class T> using as_given = typename std::enable_if<true, T>::type;

/// Selects the constructors that are not the user's.
struct internal {};

/// A friend of each public class.
struct private_access {
  template <class T, class... Args> static T make(Args&&... arguments) {
    return T(internal{}, std::forward<Args>(arguments)...);
  }

  template <class T> static auto& impl(T& object) { return object.impl_; }
};

/// Hashes an object with reference semantics by what it refers to.
template <class T> struct hash_by_identity {
  std::size_t operator()(const T& object) const noexcept {
    const auto& impl = private_access::impl(object);
    return impl ? reinterpret_cast<std::uintptr_t>(&*impl) / alignof(std::max_align_t) : 0;
  }
};

} // namespace candor::detail

/// In a class whose copies share `impl_`.
#define CANDOR_REFERENCE_SEMANTICS(Class)                                                                              \
  friend struct ::candor::detail::private_access;                                                                      \
  friend bool operator==(const Class& a, const Class& b) noexcept { return a.impl_ == b.impl_; }                       \
  friend bool operator!=(const Class& a, const Class& b) noexcept { return !(a == b); }
