// Lets a pybind11 extension take and return SYCL objects and USM, which Python sees as the package's classes.
#pragma once

#include "dpctl_capi.h"
#include "dpctl_sycl_interface.h"
#include "syclinterface/dpctl_sycl_type_casters.hpp"

#include <pybind11/pybind11.h>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

namespace py = pybind11;

namespace candor::detail {

inline py::object python_class(const char* module, const char* name) { return py::module_::import(module).attr(name); }

/// A handle of the C interface is the address of the object.
template <class T> const T& sycl_object_of(py::handle object) {
  return *reinterpret_cast<const T*>(object.attr("addressof_ref")().cast<std::uintptr_t>());
}

/// Calls `use` with a handle of the value, as a number. The handle is valid during the call.
template <class T, class Use> py::object with_handle(const T& value, void (*destroy)(void*), const Use& use) {
  const std::unique_ptr<void, void (*)(void*)> handle(dpctl::syclinterface::wrap<T>(new T(value)), destroy);
  return use(reinterpret_cast<std::uintptr_t>(handle.get()));
}

/// `Caster` has the name and the module of the Python class. Not all of SYCL's classes have a default constructor.
template <class T, class Caster> class sycl_caster {
public:
  bool load(py::handle source, bool) {
    if (!py::isinstance(source, python_class(Caster::module_name, Caster::class_name))) return false;
    value_.emplace(sycl_object_of<T>(source));
    return true;
  }

  static py::handle cast(const T& value, py::return_value_policy, py::handle) {
    const py::object kind = python_class(Caster::module_name, Caster::class_name);
    const auto make = [&](std::uintptr_t handle) {
      return python_class("candor._c_functions", "make_object")(kind, handle);
    };
    return with_handle(value, Caster::destroy, make).release();
  }

  template <class Wanted> using cast_op_type = py::detail::movable_cast_op_type<Wanted>;
  operator T*() { return &*value_; }
  operator T&() { return *value_; }
  operator T&&() && { return std::move(*value_); }

private:
  std::optional<T> value_;
};

} // namespace candor::detail

namespace pybind11::detail {

#define CANDOR_CASTER(Type, Name, Module)                                                                              \
  template <> struct type_caster<Type> : candor::detail::sycl_caster<Type, type_caster<Type>> {                        \
    static constexpr auto name = const_name(Module ".Sycl" #Name);                                                     \
    static constexpr const char* module_name = Module;                                                                 \
    static constexpr const char* class_name = "Sycl" #Name;                                                            \
    static void destroy(void* handle) { DPCTL##Name##_Delete(static_cast<DPCTLSycl##Name##Ref>(handle)); }             \
  };
CANDOR_CASTER(sycl::context, Context, "candor")
CANDOR_CASTER(sycl::device, Device, "candor")
CANDOR_CASTER(sycl::event, Event, "candor")
CANDOR_CASTER(sycl::queue, Queue, "candor")
CANDOR_CASTER(sycl::kernel, Kernel, "candor.compiler")
CANDOR_CASTER(sycl::kernel_bundle<sycl::bundle_state::executable>, KernelBundle, "candor.compiler")
#undef CANDOR_CASTER

template <> struct type_caster<sycl::half> {
  PYBIND11_TYPE_CASTER(sycl::half, const_name("float"));

  bool load(handle source, bool converts) {
    type_caster<float> number;
    if (!number.load(source, converts)) return false;
    value = static_cast<float>(number);
    return true;
  }

  static handle cast(sycl::half number, return_value_policy, handle) { return PyFloat_FromDouble(number); }
};

} // namespace pybind11::detail

namespace dpctl::memory {

/// A reference to a MemoryUSMDevice, MemoryUSMShared or MemoryUSMHost. An object with `__sycl_usm_array_interface__`
/// converts to it.
class usm_memory : public py::object {
public:
  PYBIND11_OBJECT_CVT(usm_memory, py::object, is_memory, view_of)

  usm_memory() = default;

  /// Makes a view of the program's own USM, which keeps `owner` alive.
  usm_memory(void* address, std::size_t bytes, const sycl::queue& queue, std::shared_ptr<void> owner)
      : py::object(candor::detail::python_class("candor.memory._usm", "view_at")(
            reinterpret_cast<std::uintptr_t>(address), bytes, queue,
            py::capsule(new std::shared_ptr<void>(std::move(owner)),
                        [](void* kept) { delete static_cast<std::shared_ptr<void>*>(kept); }))) {}

  sycl::queue get_queue() const { return candor::detail::sycl_object_of<sycl::queue>(attr("sycl_queue")); }
  char* get_pointer() const { return reinterpret_cast<char*>(attr("_pointer").cast<std::uintptr_t>()); }
  std::size_t get_nbytes() const { return attr("nbytes").cast<std::size_t>(); }

private:
  static bool is_memory(PyObject* object) {
    return py::isinstance(object, candor::detail::python_class("candor.memory._usm", "_Memory"));
  }

  static PyObject* view_of(PyObject* object) { return candor_call("as_usm_memory", Py_BuildValue("(O)", object)); }
};

} // namespace dpctl::memory

namespace dpctl::utils {

/// Keeps the objects alive until the commands have finished, and returns an event for that.
template <std::size_t Count>
sycl::event keep_args_alive(sycl::queue& queue, const py::object (&objects)[Count],
                            const std::vector<sycl::event>& commands = {}) {
  py::list kept;
  for (const py::object& each : objects) kept.append(each);
  py::list events;
  for (const sycl::event& each : commands) events.append(py::cast(each));
  return py::cast(queue).attr("_submit_keep_args_alive")(kept, events).template cast<sycl::event>();
}

/// Returns whether all memory was allocated with the queue that is to use it.
template <std::size_t Count> bool queues_are_compatible(const sycl::queue& user, const sycl::queue (&owners)[Count]) {
  return std::all_of(owners, owners + Count, [&](const sycl::queue& owner) { return owner == user; });
}

} // namespace dpctl::utils
