#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Replaces each query of whether an address is global, local or private.
void expand_address_space_queries(Job& job);

} // namespace candor::lower
