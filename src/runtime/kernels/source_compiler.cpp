#include "runtime/kernels/source_compiler.hpp"

#include "diagnostic/settings.hpp"
#include "doctor/child.hpp"
#include "runtime/base/process.hpp"
#include "runtime/cache/kernel_cache.hpp"
#include "runtime/kernels/registry.hpp"
#include "support/elf_file.hpp"
#include "support/interruption.hpp"
#include "toolchain/cache_folder.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <unistd.h>

namespace candor::runtime {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes compile_deadline(30);

std::string clang_path() { return settings::llvm_folder() + "/bin/clang++"; }

class TemporaryFolder {
public:
  TemporaryFolder() {
    const std::string parent = Setting{"TMPDIR"}.value();
    path = (parent.empty() ? "/tmp" : parent) + "/candor-XXXXXX";
    if (!mkdtemp(path.data())) refuse(path);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }

  void write(const std::string& name, const std::string& text) const {
    const fs::path file = fs::path(path) / name;
    std::error_code ignored;
    fs::create_directories(file.parent_path(), ignored);
    if (!(std::ofstream(file, std::ios::binary) << text << std::flush)) refuse(file);
  }

  std::string read(const std::string& name) const {
    return (std::ostringstream() << std::ifstream(fs::path(path) / name, std::ios::binary).rdbuf()).str();
  }

  std::string path;

private:
  [[noreturn]] static void refuse(const std::string& file) {
    raise(Report(Code::toolchain_missing, "cannot write {} for the compiler: {}", file, describe_errno(errno))
              .fix("set TMPDIR to a folder that you can write"));
  }
};

/// Adds a `#line`, so that Clang's messages and the kernel's line tables show the user's file name and not a temporary
/// one.
std::string named(const std::string& name, std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return format("#line 1 {:?}\n{}\n\n", name, text);
}

std::string main_file(const Source& source, const std::vector<std::string>& names) {
  std::string uses;
  for (size_t i = 0; i < names.size(); ++i)
    uses += format("auto* __candor_name_{0} = &candor::detail::record_of_function<({1}), "
                   "candor::detail::registered_as<{0}>>;\n",
                   i + 1, names[i]);
  return named("source.cpp", source.text) + named("registered_names", uses);
}

/// An entry's description is a stamp for each header that it was made from, an empty line, and the log.
std::string_view stamps_in(const CacheEntry& entry) {
  return std::string_view(entry.description).substr(0, entry.description.find("\n\n"));
}

bool is_current(const CacheEntry& entry) {
  return std::ranges::all_of(split(stamps_in(entry), '\n'), [](std::string_view stamp) {
    return stamp == cache::stamp_of(std::string(stamp.substr(stamp.find(' ') + 1)));
  });
}

/// Returns the files that a Make rule from Clang's -MD lists.
std::vector<std::string> prerequisites_in(std::string_view rule) {
  std::vector<std::string> files(1);
  for (size_t i = rule.find(':') + 1; i < rule.size(); ++i) {
    const std::string_view pair = rule.substr(i, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$")
      files.back() += rule[++i];
    else if (rule[i] == ' ' || rule[i] == '\n' || pair == "\\\n")
      files.emplace_back();
    else
      files.back() += rule[i];
  }
  std::erase(files, "");
  return files;
}

CacheEntry run_compiler(const Source& source, const std::string& text, const std::vector<std::string>& options,
                        std::string& log) {
  if (access(clang_path().c_str(), X_OK) != 0)
    raise(Report(Code::toolchain_missing, "SYCL source needs {}: {}", clang_path(), describe_errno(errno))
              .fix("install Clang 22: sudo apt-get install clang-22")
              .fix("or set {} to the folder that holds its bin and lib", settings::llvm_dir.name));
  const TemporaryFolder folder;
  folder.write("source.cpp", text);
  for (size_t i = 0; i < source.includes.names.size(); ++i)
    folder.write("include/" + source.includes.names[i], named(source.includes.names[i], source.includes.contents[i]));

  std::vector<std::string> command{fs::path(private_folder()).parent_path().parent_path() / "bin/candor++",
                                   "-std=c++17", "-O2", "-fno-color-diagnostics"};
  // The precompiled header is kept for each set of flags, so it is of no use with a folder that is new each time.
  const bool has_includes = !source.includes.names.empty();
  if (has_includes) command.push_back("-I" + folder.path + "/include");
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {"-fno-lto", "-MD", "-MT", "source", "-MF", folder.path + "/headers", "-c",
                                 folder.path + "/source.cpp", "-o", folder.path + "/source.o"});
  doctor::EnvironmentChanges changes;
  if (has_includes || settings::cache_headers.value().empty())
    changes[settings::cache_headers.name] = has_includes ? "0" : "1";
  doctor::Child compiler(private_folder(), command, changes, compile_deadline);
  do throw_if_interrupted();
  while (!compiler.wait_for(time_between_interruption_checks));
  const doctor::Ending ending = compiler.finish(true);
  log = ending.output;
  const std::string object = folder.read("source.o");
  if (!is_elf(object)) {
    const std::vector<std::string_view> lines = split(log, '\n');
    const auto first = std::ranges::find_if(lines, [](std::string_view line) { return contains(line, "error: "); });
    raise(Report(Code::bad_source, "the SYCL source does not compile: {}",
                 first != lines.end() ? std::string(*first)
                 : ending.how.empty() ? "the options keep candor++ from making an object file"
                                      : "candor++ " + ending.how)
              .fact("log", log)
              .note("log", "{}", log)
              .fix("correct the first error of the log"));
  }

  std::set<std::string> stamps{cache::stamp_of(clang_path()), cache::stamp_of(private_folder() + "/candor-plugin.so")};
  for (const std::string& header : prerequisites_in(folder.read("headers")))
    if (!header.starts_with(folder.path) && !header.starts_with("/proc/self/fd/"))
      stamps.insert(cache::stamp_of(header));
  return {std::string(elf_section(object, image::section)), format("{}\n\n{}", join(stamps, "\n"), log)};
}

std::vector<image::KernelRecord> records_for(std::string_view section) {
  const std::optional<std::vector<image::View>> images = image::all_in(section);
  if (!images)
    raise(Report(Code::bad_image, "the kernels come from another release of Candor")
              .fix("compile them again, or reinstall Candor"));
  std::vector<image::KernelRecord> records;
  for (const image::View& view : *images)
    for (uint64_t i = 0; i < view.kernel_count(); ++i)
      records.push_back({reinterpret_cast<const image::Header*>(view.bytes().data()), i});
  return records;
}

} // namespace

std::vector<Kernel*> kernels_in(const std::string& bytes) {
  struct Loaded {
    std::string bytes;
    std::vector<image::KernelRecord> records;
  };
  struct Images {
    std::mutex mutex;
    std::map<std::string, Loaded> by_hash;
  };
  auto& [mutex, by_hash] = never_destroyed<Images>();
  const std::lock_guard lock(mutex);
  Loaded& loaded = by_hash.try_emplace(hash_of(bytes).hex(), bytes).first->second;
  if (loaded.records.empty()) loaded.records = records_for(loaded.bytes);
  std::vector<Kernel*> kernels(loaded.records.size());
  std::ranges::transform(loaded.records, kernels.begin(), [](auto& record) { return &Kernel::of_permanent(record); });
  return kernels;
}

std::string compile_source(const Source& source, const std::vector<std::string>& options,
                           const std::vector<std::string>& registered_names, std::string& log) {
  const std::string text = main_file(source, registered_names);
  std::string inputs = format("{:?} {:?} {:?}", private_folder(), clang_path(), text);
  for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) inputs += format(" {:?}", Setting{variable}.value());
  for (size_t i = 0; i < source.includes.names.size(); ++i)
    inputs += format(" {:?}={:?}", source.includes.names[i], source.includes.contents[i]);
  for (const std::string& option : options) inputs += format(" {:?}", option);
  const Hash key = hash_of(inputs);

  // A header that was found through a relative path is stamped with that path, so a change of working folder is
  // noticed.
  std::optional<CacheEntry> entry = read_from_cache(key, "source");
  if (entry && is_current(*entry)) {
    log = entry->description.substr(stamps_in(*entry).size() + 2);
    return std::move(entry->binary);
  }
  CacheEntry made = run_compiler(source, text, options, log);
  write_to_cache(key, "source", made);
  return std::move(made.binary);
}

} // namespace candor::runtime
