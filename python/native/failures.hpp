// From the Diagnostic to Python's exceptions, with the Python line in it.
#pragma once

#include "diagnostic/report.hpp"

#include <nanobind/nanobind.h>
#include <sycl/exception.hpp>

namespace nb = nanobind;

namespace candor::python {

/// The innermost line of Python that is not the package's own.
source_location caller();

[[noreturn]] void refuse(const Report& report);

/// Makes it Python's current exception. `submitting` chooses SyclKernelSubmitError and its kin.
void set_error(Diagnostic diagnostic, bool submitting);

/// Throws the failure of the C interface's latest call, if it has one.
void check_c_call();

/// Something of the package's Python code. The reference lasts as long as the process.
nb::handle from_package(const char* module, const char* name);

/// "a numpy.ndarray", "an int"
std::string class_of(nb::handle object);

void bind_failures(nb::module_& module);

} // namespace candor::python
