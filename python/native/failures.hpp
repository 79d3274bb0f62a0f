// Turns a Diagnostic into a Python exception that names the user's line of Python.
#pragma once

#include "callbacks.hpp"
#include "diagnostic/report.hpp"

#include <sycl/exception.hpp>

namespace candor::python {

/// The innermost line on Python's stack that is outside of the package. It needs the GIL.
source_location caller();

/// Throws the report as a `sycl::exception`, which reaches Python as a CandorError.
[[noreturn]] void refuse(const Report& report);

/// Makes the diagnostic Python's current exception: a SyclKernelSubmitError, or a subclass of it, if `submitting`.
void set_error(Diagnostic diagnostic, bool submitting);

/// Throws the failure of the C interface's latest call, if it has one.
void check_c_call();

/// Names the object's class for a message, as in "a numpy.ndarray" or "an int".
std::string class_of(nb::handle object);

void bind_failures(nb::module_& module);

} // namespace candor::python
