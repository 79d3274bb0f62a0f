// A SYCL object inside a Python one, and its handle in the C interface.
#pragma once

#include "failures.hpp"

#include <candor/failure.h>
#include <syclinterface/dpctl_sycl_context_interface.h>
#include <syclinterface/dpctl_sycl_device_interface.h>
#include <syclinterface/dpctl_sycl_kernel_bundle_interface.h>
#include <syclinterface/dpctl_sycl_kernel_interface.h>
#include <syclinterface/dpctl_sycl_queue_interface.h>
#include <syclinterface/dpctl_sycl_type_casters.hpp>

namespace candor::python {

using executable_bundle = sycl::kernel_bundle<sycl::bundle_state::executable>;

template <class T> struct c_interface;

#define CANDOR_C_INTERFACE(Object, Name)                                                                               \
  template <> struct c_interface<Object> {                                                                             \
    using Handle = DPCTLSycl##Name##Ref;                                                                               \
    static constexpr const char* capsule_name = "Sycl" #Name "Ref";                                                    \
    static constexpr auto copy = DPCTL##Name##_Copy;                                                                   \
    static void destroy(void* handle) noexcept { DPCTL##Name##_Delete(static_cast<Handle>(handle)); }                  \
  };
CANDOR_C_INTERFACE(sycl::platform, Platform)
CANDOR_C_INTERFACE(sycl::device, Device)
CANDOR_C_INTERFACE(sycl::context, Context)
CANDOR_C_INTERFACE(sycl::queue, Queue)
CANDOR_C_INTERFACE(sycl::event, Event)
CANDOR_C_INTERFACE(sycl::kernel, Kernel)
CANDOR_C_INTERFACE(executable_bundle, KernelBundle)
#undef CANDOR_C_INTERFACE

template <class T> class Object {
public:
  using Value = T;
  using C = c_interface<T>;

  explicit Object(T value) : value(std::move(value)) {}

  /// Returns the object behind a handle that a C function has just returned, and deletes the handle. If the handle is
  /// null, it throws that function's failure.
  static T take(C::Handle handle) {
    if (!handle) check_c_call();
    const std::unique_ptr<void, decltype(&C::destroy)> owner(handle, C::destroy);
    return *dpctl::syclinterface::unwrap<T>(handle);
  }

  /// The caller deletes the new handle.
  C::Handle new_handle() const { return dpctl::syclinterface::wrap<T>(new T(value)); }

  /// This object owns the handle, which is valid as long as the object lives.
  C::Handle handle() const {
    if (!handle_) handle_ = {new_handle(), C::destroy};
    return static_cast<C::Handle>(handle_.get());
  }

  T value;

private:
  mutable std::shared_ptr<void> handle_;
};

using Platform = Object<sycl::platform>;
using Device = Object<sycl::device>;
using Context = Object<sycl::context>;
using Bundle = Object<executable_bundle>;

/// Binds the members that all wrappers share. A public class derives from the result, and its `__init__` copies one.
template <class Wrapper> nb::class_<Wrapper> bind_object(nb::module_& module, const char* name) {
  using C = Wrapper::C;
  return nb::class_<Wrapper>(module, name)
      .def(nb::init<const Wrapper&>())
      .def_static("_from_ref",
                  [](uintptr_t handle) { return Wrapper(Wrapper::take(C::copy(reinterpret_cast<C::Handle>(handle)))); })
      .def(
          "addressof_ref", [](const Wrapper& self) { return reinterpret_cast<uintptr_t>(self.handle()); },
          "The object's handle in the C interface, as a number. It is valid as long as the object lives.")
      .def("_get_capsule",
           [](const Wrapper& self) { return nb::capsule(self.new_handle(), C::capsule_name, C::destroy); })
      .def(
          "__eq__", [](const Wrapper& self, const Wrapper& other) { return self.value == other.value; },
          nb::is_operator())
      .def("__hash__", [](const Wrapper& self) { return std::hash<typename Wrapper::Value>()(self.value); });
}

/// Runs an action that may block with the GIL released, so that Python's other threads go on.
template <class Action> auto without_gil(const Action& action) {
  const nb::gil_scoped_release released;
  return action();
}

void bind_devices(nb::module_& module);
void bind_kernels(nb::module_& module);

} // namespace candor::python
