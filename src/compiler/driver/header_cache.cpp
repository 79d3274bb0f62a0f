#include "compiler/driver/header_cache.hpp"

#include "diagnostic/log.hpp"
#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"
#include "support/hash.hpp"
#include "toolchain/cache_folder.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <fcntl.h>
#include <fstream>
#include <optional>
#include <sys/file.h>
#include <unistd.h>

namespace candor {
namespace {

using llvm::StringRef;
using Arguments = std::vector<std::string>;

/// A precompiled header takes about 30 MiB, which should not be most of the cache.
constexpr uint64_t min_cache_bytes = 256 << 20;

bool starts_with_any(StringRef text, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

/// A command, without what only concerns its outputs and its link.
struct Compilation {
  Arguments flags; ///< This starts with the compiler.
  std::string source;
  bool has_relative_paths = false;
};

/// Returns nothing if the command has a flag whose effect on a precompiled header is not known to be harmless.
std::optional<Compilation> read_command(const Arguments& command) {
  Compilation found{{command.front()}};
  for (size_t i = 1; i < command.size(); ++i) {
    const StringRef flag = command[i];
    const bool has_next = i + 1 < command.size();
    if (has_next && llvm::is_contained<StringRef>({"-o", "-MF", "-MT", "-MQ", "-L", "-Xlinker"}, flag)) {
      ++i;
    } else if (llvm::is_contained<StringRef>({"-c", "-MD", "-MMD", "-MP", "-shared", "-rdynamic"}, flag) ||
               starts_with_any(flag, {"-l", "-L", "-Wl,", "-fuse-ld="})) {
      continue;
    } else if (starts_with_any(flag, {"-I", "-isystem", "-D", "-U"})) {
      const bool is_joined = flag.size() > 2 && flag != "-isystem";
      if (!is_joined && !has_next) return std::nullopt;
      found.flags.push_back(flag.str() + (is_joined ? "" : command[++i]));
      found.has_relative_paths |= starts_with_any(found.flags.back(), {"-I", "-isystem"}) &&
                                  !starts_with_any(found.flags.back(), {"-I/", "-isystem/"});
    } else if (!flag.starts_with("-")) {
      if (flag.ends_with(".o") || flag.ends_with(".a") || flag.ends_with(".so")) continue;
      if (!found.source.empty() || !(flag.ends_with(".cpp") || flag.ends_with(".cc") || flag.ends_with(".cxx")))
        return std::nullopt;
      found.source = flag;
    } else if (starts_with_any(flag, {"-O", "-std=", "-W", "-w", "-g", "-f", "-m", "-pthread", "-pedantic",
                                      "--start-no-", "--end-no-", "--gcc-toolchain=", "--sysroot=/", "-idirafter/"}) &&
               !starts_with_any(flag, {"-Wp,", "-Wsystem-headers", "-mllvm", "-fsyntax-only", "-fmodule", "-fprebuilt",
                                       "-fprofile", "-fcoverage", "-fsanitize", "-ftime-", "-fopenmp-targets"}) &&
               !flag.contains("prefix-map")) {
      found.flags.push_back(flag.str());
    } else {
      return std::nullopt;
    }
  }
  return found.source.empty() ? std::nullopt : std::optional(found);
}

/// The headers of the C++ library have no suffix and no folder.
bool is_standard_header(StringRef name, const Compilation& compilation) {
  constexpr StringRef of_c[] = {"assert.h", "ctype.h",  "errno.h",    "float.h",  "inttypes.h",
                                "limits.h", "math.h",   "stddef.h",   "stdint.h", "stdio.h",
                                "stdlib.h", "string.h", "sys/time.h", "time.h",   "unistd.h"};
  const auto is_users = [&](StringRef flag) {
    return (flag.consume_front("-I") || flag.consume_front("-isystem")) && llvm::sys::fs::exists(flag + "/" + name);
  };
  return (name.find_first_of("./") == StringRef::npos || llvm::is_contained(of_c, name)) &&
         llvm::none_of(compilation.flags, is_users);
}

std::string contents_of(const std::string& path) {
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? (*file)->getBuffer().str() : "";
}

std::string checksum_of(int file) {
  const auto mapped = llvm::MemoryBuffer::getOpenFile(file, "", -1, /*RequiresNullTerminator=*/false);
  return hash_of(mapped ? (*mapped)->getBuffer() : "").hex();
}

bool starts_with_sycl_header(const Compilation& compilation) {
  if (!llvm::sys::fs::is_regular_file(compilation.source)) return false; // A pipe can be read only once.
  const std::string text = contents_of(compilation.source);
  StringRef rest = text;
  rest.consume_front("\xEF\xBB\xBF");
  while (true) {
    rest = rest.ltrim();
    if (rest.consume_front("//")) {
      if (rest.split('\n').first.rtrim().ends_with("\\")) return false; // The next line belongs to the comment.
      rest = rest.split('\n').second;
    } else if (rest.consume_front("#line ")) {
      rest = rest.split('\n').second;
    } else if (rest.consume_front("/*")) {
      rest = rest.split("*/").second;
    } else {
      for (const StringRef token : {"#", "include", "<"})
        if (rest = rest.ltrim(" \t"); !rest.consume_front(token)) return false;
      const auto [name, after] = rest.split('>');
      if (name == "sycl/sycl.hpp") return true;
      if (!is_standard_header(name, compilation)) return false;
      rest = after;
    }
  }
}

/// The cache has two files for a set of flags. The first lists the headers that <sycl/sycl.hpp> includes, and is empty
/// until the flags have been used twice, unless the setting asks for the header. The second is named after the sizes
/// and times of those headers too, so a changed header means a missing file. The list starts with the checksum of the
/// second file.
class CachedHeader {
public:
  CachedHeader(const Compilation& compilation, const std::string& prefix)
      : command_(compilation.flags), folder_(settings::cache_folder()) {
    command_.insert(command_.end(), {"-fpch-instantiate-templates", "-w", "-x", "c++-header",
                                     prefix + "/include/sycl/detail/precompiled.hpp"});
    identity_ = format("{}\n{}\n{}\n", join(command_, "\n"), cache::stamp_of(command_.front()),
                       cache::stamp_of(prefix + "/lib/candor/candor-plugin.so"));
    for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) identity_ += Setting{variable}.value() + '\n';
    if (compilation.has_relative_paths) identity_ += std::filesystem::current_path();
    list_ = format("{}/{}.header-list", folder_, hash_of(identity_).hex());
  }

  /// Returns a descriptor of the precompiled header, or -1. With it, Clang can read the file even if another process
  /// evicts that from the cache.
  int open_or_make() const {
    const std::string contents = contents_of(list_);
    const auto [checksum, headers] = StringRef(contents).split('\n');
    const std::string path = path_for(headers);
    if (const int file = open(path.c_str(), O_RDONLY); file >= 0) {
      if (checksum_of(file) == checksum) {
        log::at(log::Level::debug, "using the precompiled header {}", path);
        return file;
      }
      close(file);
    }
    int list = open(list_.c_str(), O_RDWR | O_CLOEXEC);
    if (list < 0 && !cache::make_folder(folder_)) {
      std::ofstream(list_).close();
      if (settings::cache_headers.flag_or(false)) list = open(list_.c_str(), O_RDWR | O_CLOEXEC);
    }
    // Parallel compilations do not wait for the one that makes the header. The lock ends when this process runs Clang.
    return list >= 0 && flock(list, LOCK_EX | LOCK_NB) == 0 ? make() : -1;
  }

private:
  std::string path_for(std::string_view headers) const {
    std::string stamps = identity_;
    for (const std::string_view header : split(headers, '\n')) stamps += cache::stamp_of(std::string(header));
    return format("{}/{}.header", folder_, hash_of(stamps).hex());
  }

  int make() const {
    const std::string output = format("{}.{}", list_, getpid());
    const std::string included = output + ".included";
    const llvm::FileRemover removers[] = {llvm::FileRemover(output), llvm::FileRemover(included)};
    std::vector<StringRef> command(command_.begin(), command_.end());
    command.insert(command.end(), {"-Xclang", "-sys-header-deps", "-Xclang", "-header-include-file", "-Xclang",
                                   included, "-o", output});
    const std::optional<StringRef> silence[] = {"", "", ""};
    if (llvm::sys::ExecuteAndWait(command.front(), command, std::nullopt, silence) != 0) return -1;

    const std::string headers = contents_of(included) + command_.back();
    const int file = open(output.c_str(), O_RDONLY);
    if (!cache::shrink(folder_, cache::limit_in_bytes()) && !llvm::sys::fs::rename(output, path_for(headers)))
      std::ofstream(list_) << checksum_of(file) << '\n' << headers;
    return file;
  }

  Arguments command_;
  std::string folder_;
  std::string identity_;
  std::string list_;
};

} // namespace

void use_cached_header(std::vector<std::string>& command, const std::string& prefix) {
  // The object file is equivalent, but need not have the same bytes. SOURCE_DATE_EPOCH marks a reproducible build.
  if (!settings::cache_headers.flag_or(Setting{"SOURCE_DATE_EPOCH"}.value().empty())) return;
  const std::optional<Compilation> compilation = read_command(command);
  if (!compilation || !starts_with_sycl_header(*compilation)) return;
  const std::string folder = settings::cache_folder();
  if (folder.empty() || cache::limit_in_bytes() < min_cache_bytes || !cache::why_untrusted(folder).empty()) return;
  if (const int file = CachedHeader(*compilation, prefix).open_or_make(); file >= 0)
    command.insert(command.begin() + 1, {"-include-pch", format("/proc/self/fd/{}", file)});
}

} // namespace candor
