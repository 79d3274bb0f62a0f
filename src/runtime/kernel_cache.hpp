#pragma once

#include "format/image.hpp"
#include "format/protocol.hpp"

namespace candor::runtime {

struct LoweredCode {
  Lowered lowered;
  std::string binary;
  std::string path; ///< of a file that starts with `binary`, if there is one
};

struct CacheEntry {
  std::string binary;
  std::string description;
  std::string path; ///< of a file that starts with `binary`, if there is one
};

/// Empty if there is no cache, or no whole entry. `kind` ends the file's name.
std::optional<CacheEntry> read_from_cache(Hash key, std::string_view kind);

/// Sets the entry's path, unless it cannot be written.
void write_to_cache(Hash key, std::string_view kind, CacheEntry& entry);

/// Lowers a kernel, unless the cache on disk has it. `machine` names what else the code depends on.
/// A cache that cannot be read or written costs time, and nothing else. It throws what candor-lower reports.
LoweredCode lower_with_cache(const LowerRequest& request, std::span<const image::View> images, std::string_view kernel,
                             std::string_view machine);

} // namespace candor::runtime
