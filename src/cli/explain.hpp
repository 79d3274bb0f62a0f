#pragma once

#include <string_view>

namespace candor::cli {

/// Prints the page of a diagnostic's code or, without one, a line for each. Returns false if there is no such code.
bool explain(std::string_view code);

/// Prints the text of docs/codes.md.
void print_codes_as_markdown();

} // namespace candor::cli
