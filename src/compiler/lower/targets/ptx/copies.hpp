#pragma once

#include "compiler/lower/ir/llvm_passes.hpp"

namespace candor::lower {

/// Turns each short copy of a structure into one load and one store of a vector. LLVM's back end would move at most
/// 8 bytes at a time, and wait for each load before it starts the next.
void vectorize_short_copies(Module& module, const Machine& machine);

} // namespace candor::lower
