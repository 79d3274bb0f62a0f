// CuPy and PyTorch. Their arrays are asked directly: DLPack would cost several times the launch, and would order the
// streams in only one direction. Neither library is ever imported.
#pragma once

#include "arrays.hpp"

namespace candor::python {

Array read_cupy(nb::handle array);
Array read_torch(nb::handle tensor);

/// Those that may have GPU work in this process; never none.
unsigned loaded_libraries();

/// Makes a command keep its order with those libraries' work on a device.
void add_streams(unsigned libraries, int device, Needs& needs);

} // namespace candor::python
