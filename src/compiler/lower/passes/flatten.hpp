#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Inlines every function that is neither recursive nor out of line, and makes indirect calls direct.
void flatten(Job& job);

} // namespace candor::lower
