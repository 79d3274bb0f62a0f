// Keeps <sycl/sycl.hpp> precompiled in the cache folder, for each set of flags that is used more than once.
//
// A precompiled header is read before the source file. That makes no difference only if the file includes nothing but
// standard headers before <sycl/sycl.hpp>, and defines no macro there. Any other file is compiled as it is.
#pragma once

#include <string>
#include <vector>

namespace candor {

/// Adds the precompiled header to a command from `clang_command`, if the command compiles one such file. It first makes
/// the header if that is due. Whatever fails here only leaves the command as it was.
void use_cached_header(std::vector<std::string>& command, const std::string& prefix);

} // namespace candor
