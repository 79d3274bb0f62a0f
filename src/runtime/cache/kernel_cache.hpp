// The cache of lowered kernels and compiled sources on disk.
#pragma once

#include "format/image.hpp"
#include "format/protocol.hpp"

namespace candor::runtime {

struct LoweredCode {
  Lowered lowered;
  std::string binary;
  std::string path; ///< This names a file that starts with `binary`, if there is one.
};

struct CacheEntry {
  std::string binary;
  std::string description;
  std::string path; ///< This names a file that starts with `binary`, if there is one.
};

/// Returns nothing if there is no cache or no intact entry. `kind` is the extension of the entry's file.
std::optional<CacheEntry> read_from_cache(Hash key, std::string_view kind);

/// Stores an entry and sets its path. If the cache cannot be written, it warns once.
void write_to_cache(Hash key, std::string_view kind, CacheEntry& entry);

/// Lowers a kernel, unless the cache on disk has it. `machine` names what else the code depends on.
/// A cache that cannot be read or written costs time, and nothing else. It throws what candor-lower reports.
LoweredCode lower_with_cache(const LowerRequest& request, std::span<const image::View> images, std::string_view kernel,
                             std::string_view machine);

} // namespace candor::runtime
