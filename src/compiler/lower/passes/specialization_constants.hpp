#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Gives the specialization constants the values that the variant has for them.
void set_specialization_constants(Job& job);

} // namespace candor::lower
