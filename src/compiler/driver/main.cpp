// candor++: clang++ with Candor's plugin, headers and library.
#include "compiler/driver/command_line.hpp"
#include "compiler/driver/header_cache.hpp"
#include "compiler/driver/launcher.hpp"
#include "diagnostic/report.hpp"
#include "diagnostic/settings.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <unistd.h>

namespace {

using namespace candor;

std::vector<std::string> command_for(const std::vector<std::string>& arguments) {
  if (!arguments.empty() && arguments.front() == "--add-runtimes")
    return link_command({arguments.begin() + 1, arguments.end()});
  const std::string prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  const bool is_launcher = std::ranges::count(arguments, "--in-place-of") != 0;
  std::vector<std::string> command =
      is_launcher ? compile_command(arguments, prefix) : clang_command(arguments, prefix);
  // Another launcher, such as ccache, would not cache a compilation that reads a precompiled header.
  if (command.front().starts_with(settings::llvm_folder())) use_cached_header(command, prefix);
  return command;
}

/// Replaces this process by the command. It returns only if the command could not be started.
Diagnostic execute(std::vector<std::string> command) {
  std::vector<char*> argv;
  argv.reserve(command.size() + 1);
  for (std::string& argument : command) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execvp(argv.front(), argv.data());

  const int error = errno;
  Report failure(Code::toolchain_missing, "cannot run {}: {}", command.front(), describe_errno(error));
  if (!command.front().starts_with(settings::llvm_folder()))
    return failure.fix("install it, or take it out of CMake's launcher or compiler settings").diagnostic();
  return failure.fix("install Clang 22: sudo apt-get install clang-22")
      .fix("or set {} to the folder that holds its bin and lib", settings::llvm_dir.name)
      .diagnostic();
}

} // namespace

int main(int argc, char** argv) {
  try {
    std::fprintf(stderr, "candor++: error: %s\n", execute(command_for({argv + 1, argv + argc})).text().c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "candor++: error: %s\n", error.what());
  }
  return 1;
}
