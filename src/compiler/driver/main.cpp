// candor++: clang++ with Candor's plugin, headers and library.
#include "compiler/driver/command_line.hpp"
#include "diagnostic/report.hpp"
#include "diagnostic/settings.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <unistd.h>

namespace {

/// Returns only if Clang could not be started.
candor::Diagnostic become_clang(std::vector<std::string> arguments) {
  using namespace candor;
  // As a CMake compiler launcher, candor++ is given the project's own compiler, and takes its place.
  if (arguments.size() >= 2 && arguments[0] == "--in-place-of")
    arguments.erase(arguments.begin(), arguments.begin() + 2);

  const std::string prefix = std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path();
  std::string clang = settings::llvm_folder() + "/bin/clang++";
  arguments = clang_arguments(arguments, prefix);
  std::vector<char*> argv{clang.data()};
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(clang.c_str(), argv.data());

  const int error = errno;
  return Report(Code::toolchain_missing, "cannot run {}: {}", clang, describe_errno(error))
      .fix("install Clang 22: sudo apt-get install clang-22")
      .fix("or set {} to the folder that holds its bin and lib", settings::llvm_dir.name)
      .diagnostic();
}

} // namespace

int main(int argc, char** argv) {
  try {
    std::fprintf(stderr, "candor++: error: %s\n", become_clang({argv + 1, argv + argc}).text().c_str());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "candor++: error: %s\n", error.what());
  }
  return 1;
}
