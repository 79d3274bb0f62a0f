// Reads the DLPack capsules of other libraries, and marks Candor's own.
#pragma once

#include "failures.hpp"

namespace candor::python {

void bind_dlpack(nb::module_& module);

} // namespace candor::python
