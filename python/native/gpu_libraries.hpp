// CuPy and PyTorch. Their arrays are read through their own attributes, since DLPack would cost several times the
// launch, and would order the streams in only one direction. Neither library is ever imported.
#pragma once

#include "arrays.hpp"

namespace candor::python {

Array read_cupy(nb::handle array);
Array read_torch(nb::handle tensor);

/// Whether PyTorch would have to differentiate a write to the tensor, which it cannot do for a command of ours.
bool is_recorded_by_autograd(nb::handle tensor);

/// Tells autograd that a tensor has changed, so that `backward` refuses to use a value that it saved earlier.
void increment_version(nb::handle tensor);

inline constexpr const char* fix_for_autograd =
    "write it inside a torch.autograd.Function or under torch.no_grad(); if it is only read, pass tensor.data";

/// The set of `Library` that may have GPU work in this process. It is `other_library` if neither is in use.
unsigned loaded_libraries();

/// Adds the libraries' current streams on a device to `needs`, so that the command is ordered with their work.
void add_streams(unsigned libraries, int device, Needs& needs);

} // namespace candor::python
