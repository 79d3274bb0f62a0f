// CANDOR_CHECK=continue, under which one run shows all of a program's mistakes.
#pragma once

#include "diagnostic/report.hpp"

namespace candor::runtime {

/// Returns false if the mistake has to be thrown. Otherwise this prints it, unless one of the same kind has been
/// printed for the same line, and makes the exit status 1.
bool print_if_continuing(const Report& mistake);

} // namespace candor::runtime
