// Checks the OpenCL drivers (ICDs). The loader silently drops one that fails, so each is probed separately.
#include "doctor/causes/causes.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

constexpr const char* system_folder = "/etc/OpenCL/vendors";

struct Icd {
  std::string source;      ///< the file or the variable that registers the driver
  std::string written;     ///< the library's name exactly as the loader reads it
  bool is_default = false; ///< Whether it is in the system's folder, which the user has not overridden.

  std::string library() const { return std::string(trim(written.substr(written.starts_with("\xEF\xBB\xBF") ? 3 : 0))); }
};

void add_file(const Files& files, const std::string& path, bool is_default, std::vector<Icd>& all) {
  std::string written = files.bytes(path);
  if (written.ends_with('\n')) written.pop_back();
  all.push_back({path, written, is_default});
}

void add_folder(const Files& files, const std::string& folder, bool is_default, std::vector<Icd>& all) {
  for (const std::string& name : files.list(folder))
    if (name.ends_with(".icd")) add_file(files, format("{}/{}", folder, name), is_default, all);
}

std::vector<Icd> registered(const RuleContext& context) {
  Machine& machine = context.machine;
  std::vector<Icd> all;
  for (const std::string& library : items_in(machine.variable("OCL_ICD_FILENAMES")))
    all.push_back({"OCL_ICD_FILENAMES", library});
  const std::string chosen = machine.variable("OCL_ICD_VENDORS").value_or("");
  if (chosen.empty()) {
    add_folder(machine.root, system_folder, true, all);
    // The loader of a conda environment reads the folder under its own prefix.
    const std::string loader = context.report_of("opencl").library("libOpenCL.so");
    if (!loader.empty()) add_folder(machine.host, folder_of(folder_of(loader)) + system_folder, false, all);
  } else if (chosen.ends_with(".icd")) {
    contains(chosen, "/") ? add_file(machine.host, chosen, false, all)
                          : add_file(machine.root, system_folder + ("/" + chosen), false, all);
  } else if (contains(file_of(chosen), ".so")) {
    all.push_back({"OCL_ICD_VENDORS", chosen});
  } else {
    add_folder(machine.host, chosen, false, all);
  }
  return all;
}

/// Whether the driver is for a GPU that this machine lacks, so that its failure does no harm.
bool is_for_absent_hardware(const RuleContext& context, const std::string& library) {
  const std::string name = file_of(library);
  return (contains(name, "nvidia") && !context.has_gpu_of(nvidia)) ||
         (contains(name, "amdocl") && !context.has_gpu_of(amd)) ||
         (contains(name, "igdrcl") && !context.has_gpu_of(intel));
}

Finding stale(const RuleContext& context, const Icd& icd, const std::string& error) {
  Finding finding("icd-stale-path", link::library, "{} names {}, which is not there", icd.source, icd.library());
  finding.seen("{}", error);
  const Verdict elsewhere = find_misplaced_library(context, icd.library());
  if (elsewhere) finding.seen("{}", elsewhere->evidence[0]);
  if (!contains(icd.source, "/")) return finding.fix("correct or unset {}", icd.source);
  return finding.fix("correct that file, or remove it: {}", context.system.as_root("rm " + quoted(icd.source)));
}

/// Explains why the loader has left out a driver that has a platform.
Verdict explain_dropped_icd(const RuleContext& context, const Icd& icd) {
  const BackendReport& opencl = context.report_of("opencl");
  const std::string loader = opencl.library("libOpenCL.so");
  if (icd.written != icd.library())
    return Finding("icd-malformed", link::library,
                   "{} has more than the library's name in it, which the loader takes for a part of that", icd.source)
        .seen("it has a carriage return, a space, a blank line or a byte order mark")
        .fix("echo {} | {}", quoted(icd.library()), context.system.as_root("tee " + quoted(icd.source)));
  if (icd.source == "OCL_ICD_FILENAMES")
    return Finding("icd-loader-flavour", link::library, "this OpenCL loader does not read OCL_ICD_FILENAMES")
        .seen("it is {}, and {} has a platform", loader, icd.library())
        .fix("echo {} | {}", quoted(icd.library()), context.system.as_root(format("tee {}/extra.icd", system_folder)));
  const std::string folder = context.machine.root.place(system_folder);
  if (!icd.is_default || context.devices_with("opencl", {{"OCL_ICD_VENDORS", folder + "/"}}) <= opencl.devices.size())
    return {};
  return Finding("icd-private-dir", link::library, "this OpenCL loader reads a folder of its own, not {}",
                 system_folder)
      .seen("it is {}", loader)
      .fix("export OCL_ICD_VENDORS={}", quoted(folder))
      .harmless_if(!opencl.devices.empty());
}

Finding failing_icd(const Icd& icd, const Ending& ending) {
  return Finding("icd-fails-alone", link::driver_start, "the OpenCL driver {} is the one that {}", icd.library(),
                 ending.kind == Ending::Kind::hung ? "hangs" : "fails")
      .seen("on its own it {}", ending.how)
      .fix("take it out of {}", icd.source);
}

Verdict check_icd(const RuleContext& context, const Icd& icd) {
  const std::string name = icd.library();
  if (name.empty())
    return Finding("icd-malformed", link::library, "{} is empty or cannot be read", icd.source)
        .fix("install its driver again, or remove the file");
  const BackendReport& opencl = context.report_of("opencl");
  if (!opencl.library(file_of(name)).empty()) return {};
  const bool harmless = is_for_absent_hardware(context, name);
  if (harmless && context.depth != Depth::full) return {};
  const LibraryReport library = context.machine.library(name);
  if (!library.error.empty()) {
    Finding finding = explain_load_error(context, name, library.error).value_or(stale(context, icd, library.error));
    return finding.seen("it is the OpenCL driver of {}", icd.source).harmless_if(harmless);
  }
  if (std::ranges::count(opencl.libraries, library.file) != 0) return {};
  const LibraryReport alone = context.machine.icd(name);
  if (alone.ending.kind != Ending::Kind::answered) return failing_icd(icd, alone.ending);
  return alone.opencl_platforms == 0 || !opencl.loaded ? Verdict() : explain_dropped_icd(context, icd);
}

Findings of_opencl(Findings found) {
  for (Finding& finding : found) finding.backend = "opencl";
  return found;
}

} // namespace

Findings check_icds(const RuleContext& context) {
  const BackendReport& opencl = context.report_of("opencl");
  if (!opencl.asked) return {};
  const std::vector<Icd> all = registered(context);
  if (!opencl.loaded && !opencl.problems.empty() && !opencl.mentions("its adapter")) {
    const std::string& error = opencl.problems[0].message;
    if (const Verdict verdict = explain_load_error(context, "libOpenCL.so.1", error)) return of_opencl({*verdict});
    if (all.empty()) return {};
    return of_opencl({Finding("opencl-loader-missing", link::library,
                              "{} registers an OpenCL driver, and no loader is installed", all[0].source)
                          .seen("{}", error)
                          .fix("{}", context.system.install(Package::opencl_loader))
                          .harmless_if(true)});
  }
  // Probing the only driver on its own would take as long again.
  if (opencl.ending.kind == Ending::Kind::hung && all.size() == 1)
    return of_opencl({failing_icd(all[0], opencl.ending)});
  Findings found;
  for (const Icd& icd : all)
    if (const Verdict verdict = check_icd(context, icd)) found.push_back(*verdict);
  return of_opencl(found);
}

Findings check_icds_without_platform(const RuleContext& context) {
  const BackendReport& opencl = context.report_of("opencl");
  if (!opencl.asked || !opencl.loaded || opencl.ending.kind != Ending::Kind::answered) return {};
  const std::vector<Icd> all = registered(context);
  Findings found;
  for (const Icd& icd : all) {
    if (opencl.platform_count >= all.size() || icd.library().empty()) continue;
    const LibraryReport alone = context.machine.icd(icd.library());
    if (alone.why_no_platform.empty()) continue;
    Finding finding("icd-no-platform", link::driver_start, "the OpenCL driver {} gives no platform", icd.library());
    finding.seen("it {}", alone.why_no_platform);
    if (!alone.ending.output.empty()) finding.seen("it printed: {}", alone.ending.output);
    found.push_back(finding.fix("if this machine has no hardware for it, take it out of {}", icd.source)
                        .fix("otherwise, install that driver again")
                        .harmless_if(true));
  }
  return of_opencl(found);
}

Findings check_opencl_platforms(const RuleContext& context) {
  const BackendReport& opencl = context.report_of("opencl");
  const auto is_unusable = [](const Gpu& gpu) {
    return !gpu.backend.empty() && gpu.vendor != nvidia && gpu.devices.empty();
  };
  if (std::ranges::none_of(context.seen.hardware, is_unusable)) return {};
  Findings found;
  const auto offer = [&](const char* cause, const char* platform, const char* variable, const char* value) {
    if (opencl.mentions(format("`{}` has no device", platform)) &&
        context.devices_with("opencl", {{variable, value}}) > opencl.devices.size())
      found.push_back(
          Finding(cause, link::mask, "the platform `{}` lists the GPU only when {} asks for it", platform, variable)
              .seen("it is {}",
                    context.machine.variable(variable) ? quoted(*context.machine.variable(variable)) : "not set")
              .fix("export {}={}", variable, value));
  };
  offer("rusticl-disabled", "rusticl", "RUSTICL_ENABLE", context.has_gpu_of(amd) ? "radeonsi" : "iris");
  offer("amd-pre-vega-flag", "AMD Accelerated Parallel Processing", "ROC_ENABLE_PRE_VEGA", "1");
  return of_opencl(found);
}

Findings check_unregistered_icds(const RuleContext& context) {
  const BackendReport& opencl = context.report_of("opencl");
  if (!opencl.loaded || context.machine.variable("OCL_ICD_VENDORS")) return {};
  const std::vector<Icd> known = registered(context);
  Findings found;
  const auto offer = [&](const char* cause, const std::string& library) {
    const bool is_known =
        std::ranges::any_of(known, [&](const Icd& icd) { return file_of(icd.library()) == file_of(library); });
    if (is_known || !opencl.library(file_of(library)).empty() || context.machine.icd(library).opencl_platforms == 0)
      return;
    found.push_back(Finding(cause, link::library, "the OpenCL driver {} is installed, and not registered", library)
                        .seen("it has a platform, and no file in {} names it", system_folder)
                        .fix("export OCL_ICD_VENDORS={0} OCL_ICD_FILENAMES={0}  # for it alone", quoted(library))
                        .fix("echo {} | {}", quoted(library),
                             context.system.as_root(format("tee {}/{}.icd", system_folder, file_of(library))))
                        .harmless_if(contains(library, "nvidia"))); // NVIDIA's OpenCL takes no SPIR-V anyway.
  };
  if (context.has_gpu_of(nvidia)) offer("icd-file-missing", "libnvidia-opencl.so.1");
  for (const char* variable : {"CONDA_PREFIX", "VIRTUAL_ENV"})
    for (const char* file : {"/lib/libintelocl.so", "/lib/intel-ocl-cpu/libintelocl.so"})
      if (const auto prefix = context.machine.variable(variable); prefix && context.machine.host.has(*prefix + file))
        offer("icd-env-unset", *prefix + file);
  return of_opencl(found);
}

} // namespace candor::doctor
