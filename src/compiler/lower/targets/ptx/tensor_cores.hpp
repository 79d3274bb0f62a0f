#pragma once

#include "compiler/lower/ir/matrix_unit.hpp"

namespace candor::lower {

/// Returns the tensor cores of a compute capability, such as 90. Returns null for one that lacks `mma.sync.m16n8`.
/// `has_movmatrix` is true from PTX 7.8 on.
std::unique_ptr<MatrixUnit> make_tensor_cores(unsigned capability, bool has_movmatrix);

} // namespace candor::lower
