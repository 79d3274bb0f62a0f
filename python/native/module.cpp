// candor._core: the native base classes of the package's classes. _core.pyi declares them for mypy.
#include "arguments.hpp"
#include "dlpack.hpp"
#include "interrupts.hpp"
#include "support/backend_table.hpp"

#include <candor/backends.hpp>
#include <candor/checks.hpp>
#include <nanobind/stl/string.h>

using namespace candor::python;

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false); // Objects that a running kernel uses at exit are leaked on purpose.
  module.attr("version") = CANDOR_VERSION;
  nb::list backend_names;
  for (const candor::BackendTraits& backend : candor::backend_table) backend_names.append(std::string(backend.name));
  module.attr("backend_names") = backend_names;
  bind_callbacks(module);
  bind_failures(module);
  bind_interrupts(module);
  bind_devices(module);
  bind_kernels(module);
  bind_events(module);
  bind_queues(module);
  bind_memory(module);
  bind_dlpack(module);
  bind_arguments(module);
  module.def("is_checking", candor::is_checking, "Whether checked mode is on.");
  module.def("set_checking", candor::set_checking);
  module.def("examine_machine", [] {
    const candor::DoctorReport report = without_gil(candor::examine_machine);
    return nb::make_tuple(report.healthy, report.text, report.json);
  });
  module.def(
      "capsule_address",
      [](nb::handle object, const char* name) {
        return reinterpret_cast<uintptr_t>(
            PyCapsule_IsValid(object.ptr(), name) ? PyCapsule_GetPointer(object.ptr(), name) : nullptr);
      },
      nb::arg().none(), nb::arg());
}
