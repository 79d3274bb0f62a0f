#include "compiler/driver/launcher.hpp"

#include "compiler/driver/command_line.hpp"
#include "compiler/driver/response_file.hpp"
#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"

#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace candor {
namespace {

using Arguments = std::vector<std::string>;

bool file_contains(const llvm::Twine& path, std::string_view text) {
  const auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return file && (*file)->getBuffer().contains(text);
}

bool is_coverage_flag(std::string_view flag) { return flag == "--coverage" || flag == "-fprofile-arcs"; }

/// Whether a flag only guides optimisation, in a format that differs between compilers.
bool is_foreign_optimization(std::string_view flag) {
  constexpr std::string_view prefixes[] = {
      "-flto",         "-ffat-lto-objects",    "-fno-fat-lto-objects", "-fprofile-generate",
      "-fprofile-use", "-fprofile-correction", "-fprofile-abs-path"};
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return flag.starts_with(prefix); });
}

/// Preprocesses the source with the project's compiler. A source that it cannot preprocess counts as including SYCL.
bool includes_sycl(const Arguments& command) {
  std::vector<llvm::StringRef> scan;
  for (size_t i = 0; i < command.size(); ++i) {
    if (command[i] == "-o" || command[i] == "-MT" || command[i] == "-MF")
      ++i;
    else if (command[i] != "-c" && command[i] != "-MD")
      scan.emplace_back(command[i]);
  }
  scan.emplace_back("-M");
  llvm::SmallString<64> headers;
  if (llvm::sys::fs::createTemporaryFile("candor", "d", headers)) return true;
  const llvm::FileRemover remover(headers);
  const llvm::ErrorOr<std::string> compiler = llvm::sys::findProgramByName(command.front());
  const std::optional<llvm::StringRef> redirects[] = {std::nullopt, headers.str(), ""};
  return !compiler || llvm::sys::ExecuteAndWait(*compiler, scan, std::nullopt, redirects) != 0 ||
         file_contains(headers, "sycl/khr/split_headers/version.hpp");
}

/// Whether the file is better left to the project's compiler, since Clang's code for it would need a run-time library.
/// A precompiled header serves only the compiler that has made it.
bool stays_with_foreign_compiler(const Arguments& command) {
  const auto needs_runtime = [](const std::string& flag) { return flag == "-fopenmp" || is_coverage_flag(flag); };
  return std::ranges::any_of(command, needs_runtime) && std::ranges::count(command, "-Winvalid-pch") == 0 &&
         !includes_sycl(command);
}

/// Adapts flags so that the foreign compiler can link the object.
void adapt_foreign_flags(Arguments& flags) {
  std::erase_if(flags, is_foreign_optimization);
  flags.insert(flags.end(), {"-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument"});
}

/// Returns one of the link's objects or archives that has a symbol with this prefix, or an empty string.
std::string input_with_symbol(const Arguments& command, std::string_view prefix) {
  for (const std::string& argument : command)
    for (const std::string& file : argument.starts_with('@') ? read_response_file(argument) : Arguments{argument})
      if ((file.ends_with(".o") || file.ends_with(".a")) && file_contains(file, prefix)) return file;
  return {};
}

std::string installed(const std::string& library, std::string_view package, std::string_view user) {
  const std::string path = settings::llvm_folder() + "/lib/" + library;
  if (std::filesystem::exists(path)) return path;
  throw std::runtime_error(
      format("{} was compiled by Clang, and needs {}\n  fix: sudo apt-get install {}", user, path, package));
}

} // namespace

Arguments compile_command(std::span<const std::string> arguments, const std::string& prefix) {
  Arguments command;
  bool is_foreign = false;
  for (; !arguments.empty() && arguments.front() != "--in-place-of"; arguments = arguments.subspan(1)) {
    llvm::StringRef option = arguments.front();
    if (option.consume_front("--launcher="))
      command.emplace_back(option);
    else if (option == "--foreign")
      is_foreign = true;
    else
      throw std::invalid_argument(format("'{}' cannot come before --in-place-of", arguments.front()));
  }
  if (arguments.size() < 2) throw std::invalid_argument("--in-place-of needs a compiler");

  // The target's files agree on these macros, whichever compiler gets them.
  Arguments own(arguments.begin() + 1, arguments.end());
  own.insert(own.end(), std::begin(sycl_macros), std::end(sycl_macros));
  if (!is_foreign || !stays_with_foreign_compiler(own)) {
    Arguments flags(arguments.begin() + 2, arguments.end());
    if (is_foreign) adapt_foreign_flags(flags);
    own = clang_command(flags, prefix);
  }
  command.insert(command.end(), own.begin(), own.end());
  return command;
}

Arguments link_command(Arguments command) {
  if (command.empty()) throw std::invalid_argument("--add-runtimes needs a command");
  const auto names_runtime = [](const std::string& argument) {
    const std::string name = std::filesystem::path(argument).filename();
    return name == "-lomp" || name == "-liomp5" || name.starts_with("libomp.") || name.starts_with("libiomp5.");
  };
  if (const std::string user = input_with_symbol(command, "__kmpc_");
      !user.empty() && std::ranges::none_of(command, names_runtime)) {
    // LLVM's runtime has GCC's entry points too. It has to come first, so that the whole program uses one runtime.
    const auto first_flag = std::ranges::find_if(command, [](const std::string& argument) {
      return argument.starts_with('-') || argument.starts_with('@') || argument.ends_with(".o");
    });
    command.insert(first_flag, {"-Wl,--push-state,--no-as-needed", installed("libomp.so", "libomp-22-dev", user),
                                "-Wl,--pop-state", "-Xlinker", "-rpath", "-Xlinker", settings::llvm_folder() + "/lib"});
  }
  if (const std::string user = input_with_symbol(command, "llvm_gcda_"); !user.empty())
    command.push_back(installed("clang/22/lib/linux/libclang_rt.profile-x86_64.a", "libclang-rt-22-dev", user));
  return command;
}

} // namespace candor
