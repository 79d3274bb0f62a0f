// Integer arguments that a kernel would be faster for knowing: divisors, bounds of loops, strides and switches. The
// runtime watches them, and asks for a variant with their values if they do not change.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Replaces the variant's scalars by their values. If it has none, this lists the candidates in `job.lowered` instead.
void specialize_scalars(Job& job);

} // namespace candor::lower
