// Finds out why a vendor's library, or one of its dependencies, does not load.
#include "doctor/causes/causes.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

constexpr std::string_view not_found = ": cannot open shared object file: No such file";

std::string between(const std::string& text, std::string_view before, std::string_view after) {
  const size_t begin = text.find(before);
  if (begin == std::string::npos) return "";
  return text.substr(begin + before.size(), text.find(after, begin + before.size()) - begin - before.size());
}

/// Removes the version from a library's name, so "libcuda.so.1" becomes "libcuda.so".
std::string stem_of(const std::string& library) { return library.substr(0, library.find(".so")) + ".so"; }

/// Returns the usual library folders, and those that vendors and distributions use without telling the dynamic loader.
std::vector<std::string> library_folders(const RuleContext& context) {
  const Files& root = context.machine.root;
  std::vector<std::string> folders = items_in(context.machine.variable("LD_LIBRARY_PATH"));
  for (const char* variable : {"CONDA_PREFIX", "VIRTUAL_ENV", "ROCM_PATH"})
    if (const std::optional<std::string> prefix = context.machine.variable(variable))
      folders.push_back(*prefix + "/lib");
  for (const char* folder :
       {"/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/lib", "/usr/lib/wsl/lib",
        "/run/opengl-driver/lib", "/usr/local/nvidia/lib64", "/usr/lib/x86_64-linux-gnu/nvidia/current",
        "/.singularity.d/libs", "/opt/intel/oneapi/compiler/latest/lib", "/opt/intel/oneapi/tbb/latest/lib",
        "/opt/intel/oneapi/umf/latest/lib"})
    folders.push_back(root.place(folder));
  for (const std::string& name : root.names("/opt", "rocm")) folders.push_back(root.place("/opt/" + name + "/lib"));
  return folders;
}

/// Describes a library that was loaded first, and is older than `needer` requires.
Finding too_old(const RuleContext& context, const std::string& wanted, const std::string& old,
                const std::string& needer, bool is_cxx) {
  Finding finding(is_cxx ? "old-libstdcxx" : "mixed-runtimes", link::dependency, "{} is older than {} needs", old,
                  file_of(needer));
  std::vector<std::string> folders = library_folders(context);
  folders.insert(folders.begin(), {folder_of(needer), folder_of(folder_of(needer))});
  for (const std::string& folder : folders)
    if (const std::string other = folder + "/" + file_of(old);
        other != old && context.machine.host.has(other) &&
        context.machine
            .library(wanted,
                     {{"LD_PRELOAD", file_of(other)}, *prepended(context.machine, "LD_LIBRARY_PATH", folder).begin()})
            .loads())
      return finding.seen("with {} it loads", other)
          .fix("export LD_PRELOAD={}", quoted(contains(other, " ") ? file_of(other) : other))
          .fix("{}  # or this, unless the program has an RPATH", prepend_command("LD_LIBRARY_PATH", folder));
  return is_cxx && context.machine.variable("CONDA_PREFIX")
             ? finding.fix("conda install -c conda-forge libstdcxx-ng")
             : finding.fix("update {}, or keep only one release on the search path", file_of(old));
}

Finding lacks_symbol(const RuleContext& context, const std::string& file, const std::string& symbol) {
  if (symbol.starts_with("cu"))
    return Finding("nv-driver-too-old", link::library, "NVIDIA's driver is too old")
        .fix("{}", context.system.install(Package::nvidia_module));
  if (symbol.starts_with("ze"))
    return Finding("ze-loader-old", link::library, "the Level Zero loader is too old")
        .fix("{}", context.system.install(Package::ze_loader));
  if (symbol.starts_with("hip") || symbol.starts_with("cl") || symbol.starts_with("ol"))
    return Finding("library-too-old", link::library, "{} is too old", file)
        .fix("update it, or take its folder off LD_LIBRARY_PATH");
  return Finding("mixed-runtimes", link::dependency, "{} meets another release of a library that it needs",
                 file_of(file))
      .likely("ldd -r " + quoted(file))
      .fix("{}", prepend_command("LD_LIBRARY_PATH", folder_of(file)));
}

Finding lacks_dependency(const RuleContext& context, const std::string& wanted, const std::string& dependency) {
  Finding finding("dependency-missing", link::dependency, "{} needs {}, which is not found", file_of(wanted),
                  dependency);
  std::vector<std::string> folders = library_folders(context);
  if (contains(wanted, "/")) folders.insert(folders.begin(), folder_of(wanted));
  for (const std::string& folder : folders)
    for (const std::string& name : context.machine.host.names(folder, stem_of(dependency))) {
      if (name == dependency)
        return finding.seen("it is in {}", folder).fix("{}", prepend_command("LD_LIBRARY_PATH", folder));
      if (finding.evidence.empty() && name != stem_of(dependency))
        finding.seen("{} has {}, of another release", folder, name);
    }
  return finding.fix("{}", context.system.find_package_of(dependency));
}

Finding not_installed(const MissingGpu& missing, const std::string& library) {
  const System& system = missing.system;
  if (!system.sandbox.empty())
    return Finding("flatpak-sandbox", link::library, "the {} sandbox does not have the host's {}", system.sandbox,
                   library)
        .fix("use a build of the program that is not sandboxed, or bundle the library");
  if (missing.gpu.vendor == intel)
    return Finding("ze-loader-missing", link::library, "the Level Zero loader is not installed")
        .fix("{}", system.install(Package::ze_loader));
  if (missing.gpu.vendor == amd)
    return Finding("library-missing", link::library, "ROCm's HIP runtime is not installed")
        .fix("{}", system.install(Package::hip));
  if (system.container.empty())
    return Finding("library-missing", link::library, "NVIDIA's compute libraries are not installed")
        .fix("{}", system.install(Package::libcuda));
  const std::string given = missing.machine.variable("NVIDIA_DRIVER_CAPABILITIES").value_or("");
  if (!contains(given, "compute") && given != "all" &&
      (!given.empty() || missing.machine.library("libnvidia-ml.so.1").loads()))
    return Finding("nv-caps-no-compute", link::library, "this container has not been given NVIDIA's compute libraries")
        .seen("NVIDIA_DRIVER_CAPABILITIES is `{}`", given)
        .fix("{} run -e NVIDIA_DRIVER_CAPABILITIES=compute,utility ...", system.container);
  return Finding("library-missing", link::library, "this container has the device nodes, and not NVIDIA's libraries")
      .fix("start it through NVIDIA's container toolkit: docker run --gpus all ...");
}

} // namespace

EnvironmentChanges prepended(Machine& machine, const std::string& variable, const std::string& item) {
  std::vector<std::string> items = items_in(machine.variable(variable));
  items.insert(items.begin(), item);
  return {{variable, join(items, ":")}};
}

std::string prepend_command(const std::string& variable, const std::string& item) {
  return format("export {0}={1}${{{0}:+:${0}}}", variable, quoted(item));
}

Verdict explain_load_error(const RuleContext& context, const std::string& wanted, const std::string& error) {
  const std::string file = error.substr(0, error.find(": "));
  if (contains(error, not_found))
    return file == wanted || stem_of(file_of(file)) == stem_of(file_of(wanted))
               ? Verdict()
               : lacks_dependency(context, wanted, file).seen("{}", error);
  if (const std::string version = between(error, "version `", "' not found"); !version.empty()) {
    const bool is_cxx = version.starts_with("GLIBCXX") || version.starts_with("CXXABI");
    return too_old(context, wanted, file, between(error, "(required by ", ")"), is_cxx).seen("{}", error);
  }
  if (const std::string symbol = between(error, "undefined symbol: ", ","); !symbol.empty())
    return lacks_symbol(context, file, symbol).seen("{}", error);
  if (contains(error, "ELFCLASS32"))
    return Finding("library-32-bit", link::library, "only a 32-bit {} is found", file_of(file))
        .seen("{}", error)
        .fix("{}", context.system.find_package_of(file_of(file)));
  if (contains(error, "Permission denied"))
    return Finding("library-unreadable", link::library, "you may not read {}", file)
        .seen("{}", error)
        .fix("make it, and the folders above it, readable to you");
  if (contains(error, "file too short") || contains(error, "ELF"))
    return Finding("library-damaged", link::library, "{} is not a whole library", file)
        .seen("{}", error)
        .fix("install it again, or remove it if it hides a good one");
  return Finding("unknown", link::library, "{} does not load", wanted)
      .seen("{}", error)
      .unknown("strace -f -e trace=openat sycl-ls");
}

Verdict find_misplaced_library(const RuleContext& context, const std::string& wanted) {
  const std::string name = file_of(wanted);
  Verdict other_name;
  for (const std::string& folder : library_folders(context))
    for (const std::string& found : context.machine.host.names(folder, stem_of(name))) {
      const std::string path = format("{}/{}", folder, found);
      if (contains(folder, "/stubs") ||
          !context.machine.library(path, prepended(context.machine, "LD_LIBRARY_PATH", folder)).loads())
        continue;
      if (found == name)
        return Finding("library-off-path", link::library, "{} is in a folder that the dynamic loader does not search",
                       name)
            .seen("{} loads", path)
            .fix("{}", prepend_command("LD_LIBRARY_PATH", folder));
      const bool same_release = found == stem_of(name) || found.starts_with(name + ".") || name.starts_with("libcuda.");
      other_name =
          same_release
              ? Finding("soname-missing", link::library, "the library is installed, but not under the name {}", name)
                    .fix("{}", context.system.as_root(
                                   format("ln -s {} {}", quoted(found), quoted(format("{}/{}", folder, name)))))
              : Finding("other-release", link::library, "{} is wanted, and another release is installed", name)
                    .fix("{}", context.system.find_package_of(name));
      other_name->seen("{} loads", path);
    }
  return other_name;
}

Verdict check_library(const MissingGpu& missing) {
  if (missing.backend.loaded || missing.backend.problems.empty()) return {};
  // The message has one error for each library name that the adapter has tried.
  const std::string& errors = missing.backend.problems[0].message;
  if (const Findings broken = check_adapters(missing);
      std::ranges::count(broken, missing.backend.name, &Finding::backend) != 0)
    return *std::ranges::find(broken, missing.backend.name, &Finding::backend);
  const std::string wanted = missing.gpu.vendor == nvidia  ? "libcuda.so.1"
                             : missing.gpu.vendor == intel ? "libze_loader.so.1"
                                                           : "libamdhip64.so.7";
  for (const std::string_view error : split(errors, '\n'))
    if (Verdict verdict = explain_load_error(missing, wanted, std::string(error))) return verdict;
  Finding finding = find_misplaced_library(missing, wanted).value_or(not_installed(missing, wanted));
  return finding.seen("{}", errors);
}

Findings check_adapters(const RuleContext& context) {
  Findings found;
  for (const BackendReport& backend : context.seen.backends)
    if (backend.mentions("its adapter cannot be loaded")) {
      found.push_back(Finding("backend-not-shipped", link::adapter, "Candor's {} adapter does not load", backend.name)
                          .seen("{}", backend.problems[0].message)
                          .fix("install Candor again"));
      found.back().backend = backend.name;
    }
  return found;
}

} // namespace candor::doctor
