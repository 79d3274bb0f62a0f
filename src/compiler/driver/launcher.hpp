// candor++ as CMake's compiler launcher and linker launcher (cmake/AddSyclToTarget.cmake).
//
// CMake has then chosen the flags for the project's own compiler, which also links. If that compiler is *foreign*,
// which means that it is not Clang 22, it can read none of Clang's bitcode, and it does not link Clang's run-time
// libraries.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace candor {

/// Returns the command for `[--launcher=WORD]... [--foreign] --in-place-of COMPILER FLAGS...`.
std::vector<std::string> compile_command(std::span<const std::string> arguments, const std::string& prefix);

/// Returns a foreign compiler's link command, with the run-time libraries that Clang's objects in it need. Throws
/// `std::runtime_error` if one of those is not installed.
std::vector<std::string> link_command(std::vector<std::string> command);

} // namespace candor
