#pragma once

#include <string>
#include <vector>

namespace candor::cli {

struct PrecompileOptions {
  std::vector<std::string> files;
  std::vector<std::string> targets;
};

/// `candor precompile`. It throws if a name or a file will not do, or if lowering breaks down; then no file has
/// changed.
void precompile(const PrecompileOptions& options);

} // namespace candor::cli
