// DLPack's capsules, in both directions.
#pragma once

#include "failures.hpp"

namespace candor::python {

void bind_dlpack(nb::module_& module);

} // namespace candor::python
