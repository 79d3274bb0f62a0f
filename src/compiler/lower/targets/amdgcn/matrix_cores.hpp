#pragma once

#include "compiler/lower/ir/matrix_unit.hpp"
#include "format/target.hpp"

namespace candor::lower {

/// Returns the matrix cores of an AMD GPU, or null if it has none.
std::unique_ptr<MatrixUnit> make_matrix_cores(const candor::Target& target);

} // namespace candor::lower
