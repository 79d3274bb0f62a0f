#pragma once

#include <span>
#include <string>
#include <vector>

namespace candor {

/// The flags for the macros that the standard wants predefined. Without the last one, which is DPC++'s, libraries give
/// one name to several kernels.
inline constexpr const char* sycl_macros[] = {"-DSYCL_LANGUAGE_VERSION=202012L", "-D__SYCL_SINGLE_SOURCE__=1",
                                              "-D__SYCL_UNNAMED_LAMBDA__=1"};

/// Returns the `clang++` command that does what `candor++ arguments` asks. `prefix` holds `include` and `lib`.
/// Throws `std::invalid_argument` for a bad value of a SYCL flag.
std::vector<std::string> clang_command(std::span<const std::string> arguments, const std::string& prefix);

} // namespace candor
