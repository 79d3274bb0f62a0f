#pragma once

#include <string_view>

namespace candor::cli {

/// Prints the page of a diagnostic's code or, without one, a line for each. Returns false if there is no such code.
bool explain(std::string_view code);

} // namespace candor::cli
