#pragma once

#include "compiler/lower/ir/llvm_passes.hpp"

namespace candor::lower {

/// Rewrites the masked loads, stores, gathers and scatters that the processor lacks. The back end would give each a
/// branch for every lane, which is slow both to run and to compile. Those in the deepest loops lose their mask, and
/// their inactive lanes use a spare variable. If there are many, the rest become calls.
///
/// Before AVX-512, a masked store takes dozens of cycles for each register on AMD's processors. There, such a store is
/// split, so that only a register with both active and inactive lanes pays for that.
void rewrite_masked_accesses(llvm::Module& module, const Machine& machine);

} // namespace candor::lower
