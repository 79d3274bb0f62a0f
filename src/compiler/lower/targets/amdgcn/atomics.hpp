#pragma once

#include "compiler/lower/ir/job.hpp"
#include "compiler/lower/ir/llvm_passes.hpp"

namespace candor::lower {

/// Most of AMD's atomic instructions fail on fine-grained memory and across PCIe, so LLVM replaces them by loops of
/// compare-and-swap. This adds the instruction as a fast path, for an address within a DeviceSpan of the launch.
/// It lists those spans in `Lowered::atomic_captures`. The module must have adopted the machine.
void add_native_amd_atomics(Job& job, const Machine& machine);

} // namespace candor::lower
