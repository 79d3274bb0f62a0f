// Code that steps through local memory with sub-group barriers often lacks one between a work-item's store and its
// neighbour's load. That is a race, but it is harmless as long as the sub-group runs both in the order of the source. A
// compiler is free to swap them, since their addresses differ, and NVIDIA's does once the loops around them are gone.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Makes a store to local memory and a later load from another place in it volatile, if no barrier lies between them,
/// and the previous or the next barrier may be a sub-group's. Between two work-group barriers, loads may still be
/// issued together.
void keep_lockstep_order(Job& job);

} // namespace candor::lower
