#include "toolchain/cache_folder.hpp"

#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"

#include <algorithm>
#include <sys/stat.h>
#include <unistd.h>

namespace candor::cache {
namespace {

namespace fs = std::filesystem;

bool is_entry_name(std::string_view name) {
  constexpr size_t key_digits = 32;
  if (name.find_first_not_of("0123456789abcdef") != key_digits) return false;
  constexpr std::string_view kinds[] = {".kernel", ".source", ".code", ".history", ".header"};
  return std::ranges::any_of(kinds, [&](std::string_view kind) { return name.substr(key_digits).starts_with(kind); });
}

} // namespace

std::error_code make_folder(fs::path folder) {
  if (!folder.has_filename()) folder = folder.parent_path();
  std::error_code error;
  if (folder.has_parent_path()) fs::create_directories(folder.parent_path(), error);
  if (!error && mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) error = {errno, std::generic_category()};
  return error;
}

std::string stamp_of(const std::string& path) {
  struct stat file{};
  stat(path.c_str(), &file);
  return format("{}@{}.{} {}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec, path);
}

std::vector<File> files_in(const std::string& folder) {
  std::vector<File> files;
  std::error_code error;
  for (fs::directory_iterator each(folder, error); !error && each != fs::directory_iterator(); each.increment(error))
    if (struct stat facts{};
        is_entry_name(each->path().filename().native()) && lstat(each->path().c_str(), &facts) == 0)
      files.push_back({each->path(), static_cast<uint64_t>(facts.st_size), std::max(facts.st_atime, facts.st_mtime)});
  std::ranges::sort(files, {}, &File::last_use);
  return files;
}

uint64_t bytes_of(const std::vector<File>& files) {
  uint64_t bytes = 0;
  for (const File& file : files) bytes += file.bytes;
  return bytes;
}

std::error_code shrink(const std::string& folder, uint64_t bytes) {
  const std::vector<File> files = files_in(folder);
  uint64_t left = bytes_of(files);
  std::error_code error;
  for (auto file = files.begin(); file != files.end() && (left > bytes || bytes == 0) && !error; ++file) {
    fs::remove(file->path, error);
    left -= file->bytes;
  }
  return error;
}

uint64_t limit_in_bytes() {
  static const uint64_t limit = settings::cache_mebibytes.number_or(1024) << 20;
  return limit;
}

std::string why_untrusted(const std::string& folder) {
  struct stat facts{};
  if (stat(folder.c_str(), &facts) != 0 || !S_ISDIR(facts.st_mode)) return "";
  if (facts.st_uid != geteuid() && facts.st_uid != 0) return format("it belongs to user {}", facts.st_uid);
  return facts.st_mode & (S_IWGRP | S_IWOTH) ? format("others can write to it (mode {:o})", facts.st_mode & 0777) : "";
}

} // namespace candor::cache
