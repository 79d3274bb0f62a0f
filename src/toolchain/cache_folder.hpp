// The kernel cache as a folder, for the runtime and for `candor cache`. Files of other names are never touched.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace candor::cache {

struct File {
  std::filesystem::path path;
  uint64_t bytes;
  int64_t last_use;
};

/// Entries and unfinished ones, the least recently used first. Empty if there is no such folder.
std::vector<File> files_in(const std::string& folder);

uint64_t bytes_of(const std::vector<File>& files);

/// Deletes the least recently used files until the rest have at most `bytes`. Returns the first failure.
std::error_code shrink(const std::string& folder, uint64_t bytes);

uint64_t limit_in_bytes();

/// Why someone else could put code there; empty if nobody can, or if the folder does not exist.
std::string why_untrusted(const std::string& folder);

} // namespace candor::cache
