// Finds out what lowering may assume about the arguments of one launch.
#pragma once

#include "format/protocol.hpp"
#include "runtime/operations/operation.hpp"

namespace candor::runtime {

/// Returns what holds for a launch whose captures are bound, except `large_range`. `no_alias` is only a guess, which
/// has to be checked with `aliasing_captures` once the kernel's footprints are known.
ArgumentAssumptions assumptions_of(const Operation& operation);

/// Returns a bit for each capture whose footprint overlaps another's, where the kernel writes to one of the two. The
/// operation's arguments must hold their launch header.
uint32_t aliasing_captures(const Operation& operation, const Footprints& footprints);

} // namespace candor::runtime
