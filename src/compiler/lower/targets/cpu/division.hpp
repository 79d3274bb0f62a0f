#pragma once

#include "compiler/lower/ir/helpers.hpp"

namespace candor::lower {

/// Divides vectors of integers as doubles if no lane can overflow or divide by zero. x86 has no such division, so the
/// back end would divide lane by lane. This runs after optimisation, when it is known which divisors are constants.
/// Returns whether it changed anything.
bool add_fast_integer_division(Module& module);

} // namespace candor::lower
