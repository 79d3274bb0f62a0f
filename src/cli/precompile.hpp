#pragma once

#include <string>
#include <vector>

namespace candor::cli {

struct PrecompileOptions {
  std::vector<std::string> files;
  std::vector<std::string> targets;
};

/// Runs `candor precompile`. It throws, and changes no file, if a target or a file is invalid or if candor-lower fails.
void precompile(const PrecompileOptions& options);

} // namespace candor::cli
