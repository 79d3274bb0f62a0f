#pragma once

#include <string>
#include <vector>

namespace candor {

/// Returns the arguments that `@file` stands for, as Clang reads them. If the file cannot be read, it returns the
/// argument itself, and Clang reports the error.
std::vector<std::string> read_response_file(const std::string& argument);

} // namespace candor
