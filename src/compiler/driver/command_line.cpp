#include "compiler/driver/command_line.hpp"

#include "compiler/driver/onemath.hpp"
#include "compiler/driver/response_file.hpp"
#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace candor {
namespace {

/// Whether a flag of DPC++ takes the next argument as its value.
bool has_separate_value(std::string_view flag) { return flag == "-Xs" || flag.starts_with("-Xsycl-target-"); }

/// DPC++'s flags choose targets, split images and tune a device link. Lowering at run time leaves them no work.
/// Division and square roots are correctly rounded without being asked.
bool is_dpcpp_flag(std::string_view flag) {
  constexpr std::string_view prefixes[] = {"-fsycl",
                                           "-fno-sycl",
                                           "-sycl-std=",
                                           "-Xs",
                                           "-Xarch_device",
                                           "-Wno-sycl-",
                                           "--offload-arch=",
                                           "--offload-compress",
                                           "--cuda-path=",
                                           "--rocm-path=",
                                           "-ftarget-register-",
                                           "-fpreview-breaking-changes",
                                           "--cuda-gpu-arch=",
                                           "-foffload-fp32-prec-",
                                           "-fno-offload-fp32-prec-"};
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return flag.starts_with(prefix); });
}

/// Returns Clang's spelling of a flag that only Intel's compiler has, and any other flag as it is.
std::string respelled(const std::string& flag) {
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {{"-qopenmp", "-fopenmp"},
                                                                         {"-fiopenmp", "-fopenmp"},
                                                                         {"-qopenmp-simd", "-fopenmp-simd"},
                                                                         {"-xHost", "-march=native"},
                                                                         {"-xhost", "-march=native"},
                                                                         {"-qtbb", "-ltbb"},
                                                                         {"-fp-model=precise", "-ffp-model=precise"},
                                                                         {"-fp-model=strict", "-ffp-model=strict"},
                                                                         {"-fp-model=fast", "-ffp-model=fast"}};
  for (const auto& [intels, clangs] : spellings)
    if (flag == intels) return std::string(clangs);
  return flag;
}

/// What follows the flag's name chooses among the threads and integers of oneMKL's interface for the host.
bool asks_for_mkl(std::string_view flag) { return flag.starts_with("-qmkl"); }

/// Whether Clang will link a program or a shared library. If not, Candor's library must stay off its command line,
/// where it would count as an input.
bool links(std::span<const std::string> arguments) {
  constexpr std::string_view other_results[] = {"-c", "-S", "-E", "-M", "-MM", "-r", "-fsyntax-only", "--precompile"};
  constexpr std::string_view with_value[] = {
      "-o", "-target", "-I", "-isystem", "-iquote", "-idirafter", "-include", "-include-pch", "-isysroot", "--sysroot",
      "-D", "-U",      "-L", "-MF",      "-MT",     "-MQ",        "-Xclang",  "-Xlinker",     "-mllvm"};
  constexpr std::string_view header_suffixes[] = {".h", ".hh", ".hpp", ".hxx", ".H"};
  bool has_input = false;
  std::string_view language = "none";
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view argument = arguments[i];
    if (std::ranges::count(other_results, argument) != 0) return false;
    if (std::ranges::count(with_value, argument) != 0) {
      ++i;
    } else if (argument.starts_with("-x")) {
      language = argument == "-x" && i + 1 < arguments.size() ? arguments[++i] : argument.substr(2);
    } else if (argument == "-" || !argument.starts_with('-')) {
      const auto ends_with = [&](std::string_view suffix) { return argument.ends_with(suffix); };
      has_input |=
          language == "none" ? std::ranges::none_of(header_suffixes, ends_with) : !language.ends_with("-header");
    }
  }
  return has_input;
}

/// The plugin's argument for a -D or -U that is meant for device code alone.
std::string device_macro_argument(std::string_view flag) {
  return format("-fplugin-arg-candor-{}={}", flag.starts_with("-D") ? "define" : "undefine", flag.substr(2));
}

std::string index_type_in(std::string_view flag) {
  std::string type = lower_case(flag.substr(flag.find('=') + 1));
  if (type != "int" && type != "uint" && type != "size_t")
    throw std::invalid_argument(format("invalid value in '{}': use int, uint or size_t", flag));
  return type;
}

/// The mode of contraction that a flag chooses: `off`, `on` or `fast`. It is empty for any other flag.
std::string_view contraction_in(std::string_view flag) {
  constexpr std::pair<std::string_view, std::string_view> modes[] = {
      {"-ffp-contract=off", "off"},   {"-ffp-model=strict", "off"},
      {"-ffp-contract=on", "on"},     {"-ffp-model=precise", "on"},
      {"-ffp-contract=fast", "fast"}, {"-ffp-contract=fast-honor-pragmas", "fast"},
      {"-ffp-model=fast", "fast"},    {"-ffp-model=aggressive", "fast"},
      {"-ffast-math", "fast"},        {"-Ofast", "fast"}};
  for (const auto& [known, mode] : modes)
    if (flag == known) return mode;
  if (flag.starts_with("-ffp-contract="))
    throw std::invalid_argument(format("invalid value in '{}': use off, on or fast", flag));
  return {};
}

/// The mode that the user has chosen for device code, if any. Clang passes its own default just as it passes a choice,
/// so the plugin cannot tell. A flag under -Xarch_device wins over those for both sides.
std::string_view device_contraction(std::span<const std::string> flags, std::span<const std::string> device_flags) {
  std::string_view chosen;
  for (size_t i = 0; i < flags.size(); ++i) {
    const std::string_view mode = contraction_in(flags[i]);
    const bool is_for_host = i > 0 && flags[i - 1] == "-Xarch_host";
    if (!mode.empty() && !is_for_host) chosen = mode;
    if (!mode.empty() && chosen.empty()) chosen = "fast"; // else the plugin would go by the host's
  }
  for (const std::string& flag : device_flags)
    if (const std::string_view mode = contraction_in(flag); !mode.empty()) chosen = mode;
  return chosen;
}

/// Whether candor++ has to see a flag before Clang does.
bool concerns_driver(const std::string& flag) {
  return respelled(flag) != flag || asks_for_mkl(flag) || flag == "-r" || (is_dpcpp_flag(flag) && flag != "-fsycl") ||
         flag.starts_with("-fcandor-") || flag == "-fcoverage-mapping" || !contraction_in(flag).empty();
}

/// A response file without such a flag stays one, since it may be too long for a command line.
std::vector<std::string> with_response_files(std::span<const std::string> given) {
  std::vector<std::string> arguments;
  for (const std::string& argument : given) {
    const auto inner = argument.starts_with('@') ? read_response_file(argument) : std::vector<std::string>();
    if (std::ranges::any_of(inner, concerns_driver))
      arguments.insert(arguments.end(), inner.begin(), inner.end());
    else
      arguments.push_back(argument);
  }
  return arguments;
}

/// Whether the system has the headers of the C library, and of a C++ library that is new enough.
bool has_system_headers() {
  std::error_code missing;
  for (const auto& version : std::filesystem::directory_iterator("/usr/include/c++", missing))
    if (std::strtol(version.path().filename().c_str(), nullptr, 10) >= 11)
      return std::filesystem::exists("/usr/include/stdio.h");
  return false;
}

/// Returns the flags that select the headers and libraries which come with a self-contained installation. The system's
/// own are preferred, since the user's other libraries were built with those.
std::vector<std::string> sysroot_flags(std::span<const std::string> users) {
  const std::string sysroot = settings::llvm_folder() + "/sysroot";
  const auto chooses = [](const std::string& flag) { return flag.starts_with("--sysroot"); };
  if (!std::filesystem::exists(sysroot) || std::ranges::any_of(users, chooses) || has_system_headers()) return {};
  return {"--sysroot=" + sysroot, "-idirafter/usr/include"};
}

} // namespace

std::vector<std::string> clang_command(std::span<const std::string> given, const std::string& prefix) {
  const std::vector<std::string> arguments = with_response_files(given);
  std::vector<std::string> users;
  std::vector<std::string> plugins_own;
  std::vector<std::string> device_flags;
  std::string index_type = "size_t";
  for (size_t i = 0; i < arguments.size(); ++i) {
    const bool is_split_model = arguments[i] == "-fp-model" && i + 1 < arguments.size();
    const std::string argument = respelled(is_split_model ? "-fp-model=" + arguments[++i] : arguments[i]);
    if (argument.starts_with("-fsycl-id-queries-range="))
      index_type = index_type_in(argument);
    else if (argument == "-fsycl-id-queries-fit-in-int")
      index_type = "int";
    else if (argument == "-fno-sycl-id-queries-fit-in-int")
      index_type = "size_t";
    else if (argument == "-fcandor-defer-errors")
      plugins_own.emplace_back("-fplugin-arg-candor-defer-errors");
    else if (argument == "-fsycl-allow-func-ptr")
      plugins_own.emplace_back("-fplugin-arg-candor-function-pointers");
    else if (argument == "-fsycl-device-only" || argument.starts_with("-fsycl-host-compiler="))
      throw std::invalid_argument(
          format("'{}' is not supported: one run of candor++ compiles both host and device code", argument));
    else if (argument == "-Xarch_device" && i + 1 < arguments.size())
      device_flags.push_back(arguments[++i]);
    else if (has_separate_value(argument))
      ++i;
    else if (!is_dpcpp_flag(argument) && !asks_for_mkl(argument))
      users.push_back(argument);
  }
  for (const std::string& flag : device_flags)
    if (flag.starts_with("-D") || flag.starts_with("-U")) plugins_own.push_back(device_macro_argument(flag));
  if (const std::string_view mode = device_contraction(users, device_flags); !mode.empty())
    plugins_own.push_back(format("-fplugin-arg-candor-contract={}", mode));

  // Clang is told to be silent about the flags that this step (compiling, or linking) has no use for.
  const std::string plugin = prefix + "/lib/candor/candor-plugin.so";
  std::vector<std::string> result{settings::llvm_folder() + "/bin/clang++",
                                  "--start-no-unused-arguments",
                                  "-fplugin=" + plugin,
                                  "-fpass-plugin=" + plugin,
                                  "-fplugin-arg-candor-index=" + index_type,
                                  "--end-no-unused-arguments"};
  result.insert(result.end() - 1, std::begin(sycl_macros), std::end(sycl_macros));
  // Named again, /usr/include would come before the C++ library's headers, whose #include_next then finds nothing.
  if (prefix != "/usr") result.insert(result.end() - 1, {"-isystem", prefix + "/include"});
  const OneMathFlags onemath = onemath_flags(prefix, std::ranges::any_of(arguments, asks_for_mkl));
  result.insert(result.end() - 1, onemath.compiling.begin(), onemath.compiling.end());
  const std::vector<std::string> sysroot = sysroot_flags(users);
  result.insert(result.end() - 1, sysroot.begin(), sysroot.end());
  result.insert(result.end() - 1, plugins_own.begin(), plugins_own.end());
  // To leave comments out of coverage, Clang would take the preprocessor's one token watcher, which the plugin needs.
  if (std::ranges::count(users, "-fcoverage-mapping") != 0)
    result.insert(result.end() - 1, {"-mllvm", "-emptyline-comment-coverage=false"});
  result.insert(result.end(), users.begin(), users.end());

  // This undoes a -fsycl in a response file, which would start Clang's own two-pass mode.
  result.insert(result.end(), {"--start-no-unused-arguments", "-fno-sycl", "--end-no-unused-arguments"});
  if (!links(users)) return result;
  result.insert(result.end() - 1, onemath.linking.begin(), onemath.linking.end());
  result.insert(result.end() - 1, {"-L" + prefix + "/lib", "-L" + prefix + "/lib/candor/sycl", "-lcandor", "-Xlinker",
                                   "-rpath", "-Xlinker", prefix + "/lib"});
  return result;
}

} // namespace candor
