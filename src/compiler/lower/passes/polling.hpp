// A loop that waits for another work-item or the host by reading ordinary memory is a data race. Programs have such
// loops nevertheless, often because a port from CUDA has lost a `volatile`. A GPU would read its own cache for ever.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Finds the loops that can go round without getting nearer to their end, unless something else changes the memory that
/// they test. If there is one, the accesses to that memory become volatile, and so do those to all other memory that
/// the kernel both reads and writes, since that holds what the loop has waited for.
void make_polling_volatile(Job& job);

} // namespace candor::lower
