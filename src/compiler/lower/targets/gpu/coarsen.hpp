// Thread coarsening. A short kernel waits for memory, and has too few loads in flight to use all of the bandwidth. So
// each thread runs several copies of the kernel. If none of a thread's work-items exits early, no branch separates the
// copies, and all their loads can be issued first.
#pragma once

#include "compiler/lower/targets/gpu/grid.hpp"

namespace candor::lower {

/// Does the work of `map_to_grid` for a large range, with several work-items for each thread. Returns false if that
/// would not pay, and then the caller must use `map_to_grid`.
bool coarsen_threads(Job& job, const Grid& grid);

} // namespace candor::lower
