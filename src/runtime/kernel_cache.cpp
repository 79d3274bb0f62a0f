// An entry is one file, named by its key: the binary, its description, and a trailer. The binary comes
// first so that the file of a CPU kernel is itself a shared object.
#include "runtime/kernel_cache.hpp"

#include "diagnostic/log.hpp"
#include "diagnostic/settings.hpp"

#include <atomic>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace candor::runtime {
namespace {

namespace fs = std::filesystem;

struct Trailer {
  uint64_t binary_bytes;
  Hash key;
  Hash checksum; ///< of all before it
};

constexpr size_t unchecked_bytes = sizeof(Hash);

std::optional<CacheEntry> read_entry(const fs::path& path, Hash key) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) return std::nullopt;
  const std::string bytes = (std::ostringstream() << file.rdbuf()).str();
  Trailer trailer{};
  if (bytes.size() >= sizeof trailer) {
    const std::string_view contents(bytes.data(), bytes.size() - sizeof trailer);
    std::memcpy(&trailer, contents.end(), sizeof trailer);
    if (trailer.key == key && trailer.checksum == hash_of({bytes.data(), bytes.size() - unchecked_bytes}))
      return CacheEntry{bytes.substr(0, trailer.binary_bytes), std::string(contents.substr(trailer.binary_bytes)),
                        path};
  }
  log::at(log::Level::info, "the cache entry {} is damaged, and will be replaced", path.string());
  return std::nullopt;
}

/// Others see the whole file or none, since it gets its name last.
std::error_code write_entry(const fs::path& path, Hash key, const CacheEntry& entry) {
  std::string bytes = entry.binary + entry.description;
  const Trailer trailer{entry.binary.size(), key, {}};
  bytes.append(reinterpret_cast<const char*>(&trailer), sizeof trailer - unchecked_bytes);
  const Hash checksum = hash_of(bytes);
  bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);

  std::error_code error;
  if (fs::create_directories(path.parent_path(), error))
    fs::permissions(path.parent_path(), fs::perms::owner_all, error);
  if (error) return error;
  std::string temporary = path.string() + ".XXXXXX";
  const int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0) return {errno, std::generic_category()};
  errno = ENOSPC; // what a short write means
  const bool whole = write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  if (close(file) == 0 && whole && rename(temporary.c_str(), path.c_str()) == 0) return {};
  error = {errno, std::generic_category()};
  unlink(temporary.c_str());
  return error;
}

} // namespace

std::optional<CacheEntry> read_from_cache(Hash key, std::string_view kind) {
  const std::string folder = settings::cache_folder();
  return folder.empty() ? std::nullopt : read_entry(format("{}/{}.{}", folder, key.hex(), kind), key);
}

void write_to_cache(Hash key, std::string_view kind, CacheEntry& entry) {
  const std::string folder = settings::cache_folder();
  if (folder.empty()) return;
  const std::string path = format("{}/{}.{}", folder, key.hex(), kind);
  static std::atomic<bool> warned = false;
  if (const std::error_code error = write_entry(path, key, entry); !error)
    entry.path = path;
  else if (!warned.exchange(true))
    log::at(log::Level::warning,
            "cannot write to the kernel cache {}: {}. Kernels will be compiled in every run; set {} to a folder that "
            "you can write",
            folder, error.message(), settings::cache_dir.name);
}

LoweredCode lower_with_cache(const LowerRequest& request, std::span<const image::View> images,
                             std::string_view machine) {
  std::string inputs = format("{}\n{}\n{}", lowering_identity(), machine, encode(request));
  for (const image::View& image : images) inputs += image.hash().hex();
  const Hash key = hash_of(inputs);
  if (std::optional<CacheEntry> cached = read_from_cache(key, "kernel"))
    return {decode_reply(cached->description).lowered, std::move(cached->binary), cached->path};

  LoweredCode code = lower(request, images);
  CacheEntry entry{std::move(code.binary), encode(LowerReply{.lowered = code.lowered})};
  write_to_cache(key, "kernel", entry);
  return {code.lowered, std::move(entry.binary), entry.path};
}

} // namespace candor::runtime
