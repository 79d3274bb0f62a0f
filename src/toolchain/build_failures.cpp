#include "toolchain/build_failures.hpp"

#include "diagnostic/settings.hpp"
#include "format/library_files.hpp"
#include "support/hash.hpp"
#include "toolchain/cache_folder.hpp"

#include <fstream>
#include <regex>

namespace candor {
namespace {

/// A line of a dump may hold a whole expression, which is more than a message or a pattern can use.
std::string start_of(std::string_view line) {
  constexpr size_t longest = 1000;
  return std::string(line.substr(0, longest));
}

std::string construct_in(const std::string& line) {
  static const std::regex unselected(R"(Cannot select: (?:intrinsic %([\w.]+)|[^=]*= ([\w:.]+)))");
  static const std::regex in_pass(R"(Running pass ['"]([^'"]+)['"] on)");
  std::smatch found;
  if (std::regex_search(line, found, unselected))
    return format("LLVM has no instruction for `{}` on this target", found[found[1].matched ? 1 : 2].str());
  return std::regex_search(line, found, in_pass) ? format("LLVM has failed in its pass `{}`", found[1].str()) : "";
}

} // namespace

void add_llvm_log(Report& report, std::string_view log) {
  constexpr size_t most_lines = 12;
  const size_t dump = log.find("Stack dump:");
  std::string construct;
  // The innermost pass comes last in a dump.
  for (const std::string_view line : split(log, '\n'))
    if (std::string named = construct_in(start_of(line)); !named.empty() && !construct.starts_with("LLVM has no"))
      construct = std::move(named);
  if (!construct.empty()) report.note("cause", "{}", construct);
  std::vector<std::string> lines;
  for (const std::string_view line : split(trim(log.substr(0, dump)), '\n'))
    if (lines.size() < most_lines && !line.empty()) lines.push_back(start_of(line));
  if (!lines.empty()) report.note("log", "{}", join(lines, "\n"));
}

std::string users_line_in(std::string_view log) {
  static const std::regex place(R"((?:^|\[ |, )([^:\[\],]+):([1-9]\d*):\d+)");
  for (const std::string_view whole : split(log.substr(0, log.find("Stack dump:")), '\n')) {
    const std::string line = start_of(whole);
    for (std::sregex_iterator each(line.begin(), line.end(), place); each != std::sregex_iterator(); ++each)
      if (!is_library_file((*each)[1].str())) return format("{}:{}", (*each)[1].str(), (*each)[2].str());
  }
  return "";
}

void save_reproducer(Report& report, std::string_view contents, std::string_view extension, std::string_view tool) {
  const std::string folder = settings::cache_folder();
  const std::string path = format("{}/failures/{}.{}", folder, hash_of(contents).hex(), extension);
  const bool has_folder = !folder.empty() && cache::why_untrusted(folder).empty() && !cache::make_folder(folder) &&
                          !cache::make_folder(folder + "/failures");
  const bool is_saved = has_folder && (std::ofstream(path, std::ios::binary) << contents << std::flush).good();
  report.fix("write that code in another way, or run the kernel on another kind of device");
  if (!is_saved) {
    report.fix("to get a file for a bug report, set {} to a folder that you can write", settings::cache_dir.name);
    return;
  }
  report.fact("reproducer", path)
      .note("saved", "{}, for {}", path, tool)
      .fix("please report this with that file; it holds compiled code from your program");
}

} // namespace candor
