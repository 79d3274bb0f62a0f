#pragma once

#include <span>
#include <string>
#include <vector>

namespace candor {

/// The arguments for `clang++` that do what `candor++ arguments` asks. `prefix` holds `include` and `lib`.
/// Throws `std::invalid_argument` for a bad value of a SYCL flag.
std::vector<std::string> clang_arguments(std::span<const std::string> arguments, const std::string& prefix);

} // namespace candor
