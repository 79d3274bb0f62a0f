// The passes of checked mode. A variant is checked if `Variant::checks` is not zero.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// In a checked variant, keeps what the checks need from being optimised away. In any other, drops it.
void prepare_checks(Job& job);

/// In a checked variant, adds a check to each access and each barrier of the kernel. Recursive functions stay
/// unchecked.
void add_checks(Job& job);

} // namespace candor::lower
