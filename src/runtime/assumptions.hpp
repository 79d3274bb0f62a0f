#pragma once

#include "runtime/command.hpp"

#include "format/protocol.hpp"

namespace candor::runtime {

/// What holds for the arguments of a launch whose captures are bound. It leaves `many` to the caller. `no_alias` is
/// only a guess, which has to be checked with `aliasing_captures` once the kernel's footprints are known.
ArgumentAssumptions assumptions_of(const Command& command);

/// Returns a bit for each capture whose footprint overlaps another's, where the kernel writes to one of the two. The
/// command's payload must hold its launch header.
uint32_t aliasing_captures(const Command& command, const Footprints& footprints);

} // namespace candor::runtime
