#include "diagnostic/text.hpp"
#include "doctor/machine.hpp"

#include <algorithm>
#include <fcntl.h>
#include <filesystem>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>

namespace candor::doctor {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_matches = 1000;
constexpr size_t max_match_bytes = 1000;
constexpr size_t max_entries = 10000;

/// Reads only regular files, since a pipe or a device could block the doctor.
Observation read_file(const std::string& path, size_t most) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {errno};
  if (!S_ISREG(status.st_mode)) return {EINVAL};
  const int file = open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return {errno};
  Observation found;
  std::string block(std::min<size_t>(most, 1 << 16), ' ');
  for (ssize_t got = 0; found.text.size() < most && (got = read(file, block.data(), block.size())) > 0;)
    found.text.append(block, 0, got);
  close(file);
  found.text.resize(std::min(most, found.text.size()));
  return found;
}

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n'))
    if (!line.empty()) lines.emplace_back(line);
  return lines;
}

} // namespace

const Observation& Files::observe(std::string_view kind, const std::string& path,
                                  const std::function<Observation(const std::string&)>& look) const {
  return machine_.observe(format("{} {} {}", name_, kind, path), [&] { return look(prefix_ + path); });
}

std::string Files::text(const std::string& path) const {
  return std::string(
      trim(observe("text", path, [](const std::string& file) { return read_file(file, 1 << 16); }).text));
}

std::vector<std::string> Files::matching(const std::string& path, const std::string& words, char separator) const {
  const auto look = [&](const std::string& file) {
    Observation found = read_file(file, 1 << 28);
    const std::string all = std::exchange(found.text, "");
    size_t count = 0;
    for (size_t at = all.find(words); at != std::string::npos && count++ < max_matches; at = all.find(words, at)) {
      const size_t begin = at == 0 ? 0 : all.rfind(separator, at - 1) + 1;
      at = std::min(all.find(separator, at + words.size()), all.size());
      found.text += format("{}\n", trim(std::string_view(all).substr(begin, std::min(at - begin, max_match_bytes))));
    }
    return found;
  };
  return lines_of(observe(format("matching `{}` in", words), path, look).text);
}

std::string Files::bytes(const std::string& path) const {
  const auto look = [](const std::string& file) {
    Observation found = read_file(file, 256);
    found.text = join(std::vector<unsigned>(reinterpret_cast<const uint8_t*>(found.text.data()),
                                            reinterpret_cast<const uint8_t*>(found.text.data()) + found.text.size()),
                      " ");
    return found;
  };
  std::istringstream numbers(observe("bytes", path, look).text);
  std::string bytes;
  for (unsigned byte = 0; numbers >> byte;) bytes += static_cast<char>(byte);
  return bytes;
}

const Observation& Files::listing(const std::string& folder, const std::string& start) const {
  return observe(format("list `{}*` in", start), folder, [&](const std::string& path) {
    std::error_code error;
    std::vector<std::string> names;
    for (fs::directory_iterator entry(path, error); !error && entry != end(entry) && names.size() < max_entries;
         entry.increment(error))
      if (const std::string name = entry->path().filename(); name.starts_with(start)) names.push_back(name);
    std::ranges::sort(names);
    return Observation{error.value(), join(names, "\n")};
  });
}

std::vector<std::string> Files::list(const std::string& folder) const { return names(folder, ""); }

std::vector<std::string> Files::names(const std::string& folder, const std::string& start) const {
  return lines_of(listing(folder, start).text);
}

int Files::error_in_listing(const std::string& folder) const { return listing(folder, "").error; }

std::string Files::link(const std::string& path) const {
  const auto look = [](const std::string& file) {
    std::error_code error;
    const std::string target = fs::read_symlink(file, error).filename();
    return Observation{error.value(), target};
  };
  return observe("link", path, look).text;
}

std::optional<FileStatus> Files::status(const std::string& path) const {
  const Observation& found = observe("status", path, [](const std::string& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return Observation{errno};
    return Observation{0, format("{:o} {} {}", status.st_mode & ALLPERMS, status.st_uid, status.st_gid)};
  });
  FileStatus status;
  std::istringstream(found.text) >> std::oct >> status.mode >> std::dec >> status.owner >> status.group;
  return found.error == 0 ? std::optional(status) : std::nullopt;
}

std::string Files::place(const std::string& path) const {
  return observe("place", "", [](const std::string& prefix) { return Observation{0, prefix}; }).text + path;
}

} // namespace candor::doctor
