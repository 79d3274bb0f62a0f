// This header declares the runtime's classes, which the public classes point to, and the helpers that all public
// classes share.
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
class CommandChoices;
class CommandGraph;
class CommandGroup;
class Context;
class Device;
class DynamicParameter;
class ExecutableGraph;
class GraphNode;
class HostAccess;
class Kernel;
class Node;
class Platform;
class Queue;
class RunningTask;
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

/// The base classes of SYCL's classes are declared here. If they were in `detail` itself, argument-dependent lookup
/// would add its functions to a user's unqualified call of `linearize` or `reduce`.
namespace no_adl {}
using namespace no_adl;

/// A template parameter `when<condition> = 0` enables an overload only if the condition holds.
template <bool Condition> using when = std::enable_if_t<Condition, int>;

/// A parameter of this type takes no part in template argument deduction.
template <class T> using as_given = typename std::enable_if<true, T>::type;

/// This tag selects the constructors that only Candor calls.
struct internal {};

/// Every public class makes this a friend, so that Candor can construct it and reach its implementation.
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

/// Defines equality, and grants private access, in a class whose copies share `impl_`.
#define CANDOR_REFERENCE_SEMANTICS(Class)                                                                              \
  friend struct ::candor::detail::private_access;                                                                      \
  friend bool operator==(const Class& a, const Class& b) noexcept { return a.impl_ == b.impl_; }                       \
  friend bool operator!=(const Class& a, const Class& b) noexcept { return !(a == b); }
