// The folder of the kernel cache, for the runtime and for `candor cache`. These functions touch only files that are
// named like cache entries.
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

/// Creates a folder that is private from the start, whatever the umask.
std::error_code make_folder(std::filesystem::path folder);

/// Returns the size and the time of any file, a space and its path. An entry that was made from the file depends on
/// that.
std::string stamp_of(const std::string& path);

/// Returns the entries, including unfinished ones, with the least recently used first. The list is empty if the folder
/// does not exist.
std::vector<File> files_in(const std::string& folder);

uint64_t bytes_of(const std::vector<File>& files);

/// Deletes the least recently used files until the rest have at most `bytes`. Returns the first failure.
std::error_code shrink(const std::string& folder, uint64_t bytes);

uint64_t limit_in_bytes();

/// Returns why another user could put code into the folder. The string is empty if nobody can, or if the folder does
/// not exist.
std::string why_untrusted(const std::string& folder);

} // namespace candor::cache
