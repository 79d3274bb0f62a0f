#pragma once

#include <filesystem>

namespace candor::cli {

/// Returns the folder that holds candor-lower and candor-probe.
inline std::string private_folder() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path() / "lib/candor";
}

inline std::string probe_path() { return private_folder() + "/candor-probe"; }

} // namespace candor::cli
