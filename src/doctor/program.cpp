#include "doctor/program.hpp"

#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <unistd.h>

namespace candor::doctor {
namespace {

namespace fs = std::filesystem;

constexpr const char* dynamic_loader = "/lib64/ld-linux-x86-64.so.2";
constexpr int max_interpreters = 4;

std::string find_program(const std::string& name, int interpreters = 0) {
  std::string path = name;
  const std::string folders = contains(name, "/") ? "" : Setting{"PATH"}.value();
  for (const std::string_view folder : split(folders, ':'))
    if (const std::string there = fs::path(folder) / name; path == name && access(there.c_str(), X_OK) == 0)
      path = there;
  if (!fs::is_regular_file(path)) throw std::runtime_error(format("there is no program `{}`", name));

  std::string start(256, '\n');
  std::ifstream(path).read(start.data(), std::ssize(start));
  if (!start.starts_with("#!") || interpreters == max_interpreters) return fs::canonical(path);
  std::istringstream words(start.substr(2, start.find('\n') - 2));
  std::string word;
  while (words >> word && (word.ends_with("/env") || word.starts_with('-'))) continue;
  return find_program(word, interpreters + 1);
}

bool has_static_sanitizer(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  for (std::string piece; std::getline(file, piece, '\0');)
    if (piece == "__asan_init") return true;
  return false;
}

std::string before_setting(std::vector<std::string> items, const char* variable) {
  if (const std::string rest = Setting{variable}.value(); !rest.empty()) items.push_back(rest);
  return join(items, ":");
}

} // namespace

Program inspect_program(const std::string& name, const std::string& helper_folder) {
  const std::string path = find_program(name);
  const Ending listing =
      Child(helper_folder, {dynamic_loader, "--list", path}, {{"LD_DEBUG", "libs"}, {"LD_DEBUG_OUTPUT", std::nullopt}})
          .finish(true);
  if (listing.kind != Ending::Kind::answered)
    throw std::runtime_error(format("the dynamic loader cannot load {}: {}", path, split(listing.output, '\n').back()));

  std::vector<std::string> libraries;
  std::vector<std::string> folders;
  for (const std::string_view line : split(listing.output, '\n')) {
    // A line reads "libm.so.6 => /lib/libm.so.6 (0x7f...)". The probe has to keep its own runtime and C library.
    if (const size_t arrow = line.find(" => /");
        arrow != std::string_view::npos && !contains(line, "libcandor.so") && !contains(line, "libc.so")) {
      const fs::path library = line.substr(arrow + 4, line.rfind(" (") - arrow - 4);
      const bool has_separator =
          library.string().find_first_of(" :") != std::string::npos; // LD_PRELOAD cannot escape these.
      libraries.push_back(has_separator ? library.filename() : library);
      if (has_separator) folders.push_back(library.parent_path());
    }
    // A program's RPATH serves every dlopen in its process. Its RUNPATH does not.
    const size_t paths = line.find("search path=");
    if (paths == std::string_view::npos || !line.ends_with(format("(RPATH from file {})", path))) continue;
    for (const std::string_view folder : split(trim(line.substr(paths + 12, line.rfind("(RPATH") - paths - 12)), ':'))
      if (fs::is_directory(folder) && std::ranges::count(folders, folder) == 0) folders.emplace_back(folder);
  }
  return {{{"LD_PRELOAD", before_setting(libraries, "LD_PRELOAD")},
           {"LD_LIBRARY_PATH", before_setting(folders, "LD_LIBRARY_PATH")}},
          has_static_sanitizer(path)};
}

} // namespace candor::doctor
