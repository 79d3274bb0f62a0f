#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Turns what the variant assumes about the kernel's arguments into constants, narrower loads and alias scopes.
void use_assumptions(Job& job);

} // namespace candor::lower
