// This header converts native handles to and from the integers that the runtime uses for them.
#pragma once

#include <sycl/backend_traits.hpp>

namespace candor::detail {

class any_bundle;

using native = std::uintptr_t;

struct native_input {
  std::vector<native> handles;
  // Only Level Zero's input types set the following members.
  bool handed_over = false;
  bool batches = false; ///< True for a command queue, and false for an immediate command list.
  std::vector<sycl::device> devices{};
  sycl::property_list properties{};
  const any_bundle* bundle = nullptr;
};

struct native_output {
  std::vector<native> handles;
  bool batches = false;
};

/// This converts between a backend's type and the two structures above. The primary template is for a single handle,
/// and returns a null handle if the runtime has none.
template <class Handle> struct native_form {
  static native_input input(Handle handle) {
    return {{(native)handle}}; // NOLINT: the handle is a pointer or an integer
  }
  static Handle from(const native_output& output) {
    return output.handles.empty() ? Handle() : (Handle)output.handles[0];
  } // NOLINT
};

template <class Handle> struct native_form<std::vector<Handle>> {
  static native_input input(const std::vector<Handle>& handles) {
    native_input all;
    for (Handle handle : handles) all.handles.push_back(reinterpret_cast<native>(handle));
    return all;
  }
  static std::vector<Handle> from(const native_output& output) {
    std::vector<Handle> all;
    all.reserve(output.handles.size());
    for (const native handle : output.handles) all.push_back(reinterpret_cast<Handle>(handle));
    return all;
  }
};

template <class Input> native_input to_input(const Input& given) { return native_form<Input>::input(given); }

template <sycl::backend Backend, class Object> auto to_returned(const native_output& output) {
  return native_form<sycl::backend_return_t<Backend, Object>>::from(output);
}

} // namespace candor::detail
