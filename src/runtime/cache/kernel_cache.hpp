// The cache of lowered kernels and compiled sources on disk.
#pragma once

#include "format/image.hpp"
#include "format/protocol.hpp"
#include "runtime/devices/device.hpp"

namespace candor::runtime {

struct LoweredCode {
  Lowered lowered;
  std::string binary;
  std::string path;           ///< This names a file that starts with `binary`, if there is one.
  std::string machine_code{}; ///< This is what the driver has made of `binary`, if it returns that.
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

/// Returns a hash of an image together with its imports.
Hash hash_of_images(std::span<const image::View> images);

/// Returns the key of an entry that depends on the hash of a kernel's images, on the lowering and on the device.
/// `subject` tells such entries apart.
Hash key_for(Hash images, const Device& device, std::string_view subject);

/// Returns a kernel's code if the cache has it.
std::optional<LoweredCode> cached_code(const LowerRequest& request, Hash images, Device& device);

/// Lowers a kernel, unless the cache has it. A cache that cannot be read or written costs time, and nothing else. This
/// throws what candor-lower reports.
LoweredCode lower_with_cache(const LowerRequest& request, std::span<const image::View> images, std::string_view kernel,
                             Device& device);

} // namespace candor::runtime
