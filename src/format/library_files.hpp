#pragma once

#include <string_view>

namespace candor {

/// Returns whether a source file belongs to the system or to Candor. A message names the user's own line instead.
inline bool is_library_file(std::string_view path) {
  const auto contains = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
  return path.starts_with("/usr/include/") || contains("/include/c++/") || contains("include/sycl/") ||
         contains("include/candor/");
}

} // namespace candor
