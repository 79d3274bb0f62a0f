#pragma once

#include <filesystem>

namespace candor::cli {

/// Of candor-probe in this installation.
inline std::string probe_path() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "lib/candor/candor-probe";
}

} // namespace candor::cli
