// An entry is one file, named by its key: the binary, its description, and a trailer. The binary comes
// first so that the file of a CPU kernel is itself a shared object.
#include "runtime/cache/kernel_cache.hpp"

#include "diagnostic/log.hpp"
#include "diagnostic/settings.hpp"
#include "runtime/base/failure.hpp"
#include "runtime/base/observer.hpp"
#include "runtime/base/process.hpp"
#include "runtime/devices/exit_handlers.hpp"
#include "toolchain/cache_folder.hpp"
#include "toolchain/lowerer.hpp"

#include <atomic>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <gnu/libc-version.h>
#include <sstream>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace candor::runtime {
namespace {

namespace fs = std::filesystem;

struct Trailer {
  uint64_t binary_bytes;
  Hash key;
  Hash checksum; ///< This covers all bytes before it.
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

/// Returns the path of an entry, or an empty string if there is no usable cache.
std::string path_of(Hash key, std::string_view kind) {
  const std::string folder = settings::cache_folder();
  if (folder.empty() || cache::limit_in_bytes() == 0) return "";
  const std::string flaw = cache::why_untrusted(folder);
  if (flaw.empty()) return format("{}/{}.{}", folder, key.hex(), kind);
  static std::atomic<bool> warned = false;
  if (!warned.exchange(true))
    log::at(log::Level::warning,
            "the kernel cache {} is not used, since {}. Kernels will be compiled in every run; clear it and make it "
            "private with chmod 700, or set {} to a folder of your own",
            folder, flaw, settings::cache_dir.name);
  return "";
}

/// Shrinks the cache now and then. Listing the folder is slow, so the random key decides whether to do it. On average,
/// that happens once for each twentieth of the limit that is written, however many processes write.
void keep_to_limit(const fs::path& folder, Hash key, uint64_t written) {
  const uint64_t step = cache::limit_in_bytes() / 20;
  if (key.low % step >= written) return;
  if (const std::error_code error = cache::shrink(folder, cache::limit_in_bytes() - step))
    log::at(log::Level::info, "cannot make room in the kernel cache {}: {}", folder.string(), error.message());
}

/// Locks one entry, so that only the first of several processes lowers the kernel. On a file system without locks, each
/// process lowers it.
class FileLock {
public:
  explicit FileLock(const std::string& entry) : path_(entry + ".lock") {
    if (entry.empty() || cache::make_folder(fs::path(entry).parent_path())) return;
    file_ = open(path_.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    while (file_ >= 0 && flock(file_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    if (file_ < 0) return;
    unlink(path_.c_str());
    flock(file_, LOCK_UN); // A child of fork may hold the descriptor too.
    close(file_);
  }

private:
  std::string path_;
  int file_ = -1;
};

/// Writes a temporary file and renames it, so that other processes see a whole entry or none.
std::error_code write_entry(const fs::path& path, Hash key, const CacheEntry& entry) {
  std::string bytes = entry.binary + entry.description;
  const Trailer trailer{entry.binary.size(), key, {}};
  bytes.append(reinterpret_cast<const char*>(&trailer), sizeof trailer - unchecked_bytes);
  const Hash checksum = hash_of(bytes);
  bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);

  std::error_code error = cache::make_folder(path.parent_path());
  if (error) return error;
  std::string temporary = path.string() + ".XXXXXX";
  const int file = mkostemp(temporary.data(), O_CLOEXEC);
  if (file < 0) return {errno, std::generic_category()};
  errno = ENOSPC; // A short write sets no errno.
  const bool whole = write(file, bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
  if (close(file) == 0 && whole && rename(temporary.c_str(), path.c_str()) == 0) return {};
  error = {errno, std::generic_category()};
  unlink(temporary.c_str());
  return error;
}

Lowerer::Answer lower(const LowerRequest& request, std::span<const image::View> images, std::string_view kernel) {
  Lowerer& lowerer = never_destroyed([] { return new Lowerer(private_folder()); });
  const std::string name = format("lower {}", kernel);
  const Activity activity("lowering", name);
  return lowerer.lower(request, images, kernel);
}

/// Returns the driver's machine code for a binary, from the cache if that has it. It is empty if there is none.
std::string machine_code_of(Hash binary_key, const std::string& binary, Device& device) {
  const Hash key = hash_of(binary_key.hex() + device.info.driver_version);
  if (std::optional<CacheEntry> cached = read_from_cache(key, "code")) return std::move(cached->binary);
  const void* code = nullptr;
  uint64_t bytes = 0;
  const DriverStartup startup; // The driver may start its compiler now.
  device.check(device.adapter.assemble(device.session(), binary.data(), binary.size(), &code, &bytes));
  CacheEntry entry{{static_cast<const char*>(code), bytes}};
  if (bytes != 0) write_to_cache(key, "code", entry);
  return entry.binary;
}

LoweredCode code_of(Hash key, CacheEntry entry, Device& device) {
  LoweredCode code{decode_reply(entry.description).lowered, std::move(entry.binary), std::move(entry.path)};
  if (device.adapter.assemble && !code.path.empty()) code.machine_code = machine_code_of(key, code.binary, device);
  return code;
}

} // namespace

std::optional<CacheEntry> read_from_cache(Hash key, std::string_view kind) {
  const std::string path = path_of(key, kind);
  return path.empty() ? std::nullopt : read_entry(path, key);
}

void write_to_cache(Hash key, std::string_view kind, CacheEntry& entry) {
  const std::string path = path_of(key, kind);
  if (path.empty()) return;
  const std::string folder = settings::cache_folder();
  keep_to_limit(folder, key, entry.binary.size() + entry.description.size());
  static std::atomic<bool> warned = false;
  if (const std::error_code error = write_entry(path, key, entry); !error)
    entry.path = path;
  else if (!warned.exchange(true))
    log::at(log::Level::warning,
            "cannot write to the kernel cache {}: {}. Kernels will be compiled in every run; set {} to a folder that "
            "you can write",
            folder, error.message(), settings::cache_dir.name);
}

Hash hash_of_images(std::span<const image::View> images) {
  std::string hashes;
  for (const image::View& image : images) hashes += image.hash().hex();
  return hash_of(hashes);
}

Hash key_for(Hash images, const Device& device, std::string_view subject) {
  const std::string& identity = never_destroyed([] { return new std::string(lowering_identity(private_folder())); });
  // CPU code is tuned for the model, and linked against this C library.
  return hash_of(
      format("{}\n{} {}\n{}\n{}", identity, device.info.name, gnu_get_libc_version(), subject, images.hex()));
}

std::optional<LoweredCode> cached_code(const LowerRequest& request, Hash images, Device& device) {
  const Hash key = key_for(images, device, encode(request));
  std::optional<CacheEntry> entry = read_from_cache(key, "kernel");
  return entry ? std::optional(code_of(key, std::move(*entry), device)) : std::nullopt;
}

LoweredCode lower_with_cache(const LowerRequest& request, std::span<const image::View> images, std::string_view kernel,
                             Device& device) {
  const Hash key = key_for(hash_of_images(images), device, encode(request));
  std::optional<FileLock> lock;
  std::optional<CacheEntry> entry = read_from_cache(key, "kernel");
  if (!entry) {
    lock.emplace(path_of(key, "kernel"));
    entry = read_from_cache(key, "kernel");
  }
  if (!entry) {
    auto [reply, binary, is_verdict] = lower(request, images, kernel);
    if (reply.failure) raise(Report(*reply.failure));
    write_to_cache(key, "kernel", entry.emplace(std::move(binary), encode(reply)));
  }
  return code_of(key, std::move(*entry), device);
}

} // namespace candor::runtime
