// The parts of a graph's nodes that can be changed after the nodes have been added.
#pragma once

#include <sycl/handler.hpp>

#include <functional>
#include <vector>

namespace candor::detail {

/// This is the part of a `dynamic_parameter` that does not depend on its type.
class dynamic_argument {
protected:
  /// Gives the value to a command group as an argument. If the index is -1, it only requires an accessor.
  using setter = std::function<void(sycl::handler& group, int index, source_location where)>;

  explicit dynamic_argument(setter initial);
  void set(setter value);

private:
  CANDOR_REFERENCE_SEMANTICS(dynamic_argument)

  std::shared_ptr<runtime::DynamicParameter> impl_;
};

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

template <class T> class dynamic_parameter : public candor::detail::dynamic_argument {
public:
  dynamic_parameter(const T& initial) : dynamic_argument(setter_of(initial)) {}
  dynamic_parameter(const candor::detail::modifiable_graph&, const T& initial) : dynamic_parameter(initial) {}

  void update(const T& value) { set(setter_of(value)); }

private:
  static setter setter_of(const T& value) {
    if constexpr (std::is_same_v<T, raw_kernel_arg>) {
      const auto* first = static_cast<const char*>(value.bytes_);
      return [bytes = std::vector<char>(first, first + value.count_)](handler& group, int index, auto where) {
        group.set_arg(index, T(bytes.data(), bytes.size()), where);
      };
    } else {
      return [value](handler& group, int index, auto where) {
        if (index != -1) group.set_arg(index, value, where);
        if constexpr (std::is_class_v<T> && std::is_convertible_v<T, candor::detail::copy_end>)
          group.require(value, where);
      };
    }
  }
};

/// A node that runs one of several command groups, which are all kernels or all host tasks.
class dynamic_command_group {
public:
  dynamic_command_group(const candor::detail::modifiable_graph& graph,
                        const std::vector<std::function<void(handler&)>>& choices, CANDOR_CALLER);

  std::size_t get_active_index() const;
  void set_active_index(std::size_t index, CANDOR_CALLER);

private:
  CANDOR_REFERENCE_SEMANTICS(dynamic_command_group)

  std::shared_ptr<candor::runtime::CommandChoices> impl_;
};

} // namespace sycl::ext::oneapi::experimental

template <class T>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_parameter<T>>
    : candor::detail::hash_by_identity<candor::detail::dynamic_argument> {};
template <>
struct std::hash<sycl::ext::oneapi::experimental::dynamic_command_group>
    : candor::detail::hash_by_identity<sycl::ext::oneapi::experimental::dynamic_command_group> {};
