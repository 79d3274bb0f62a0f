#include "diagnostic/report.hpp"
#include "diagnostic/settings.hpp"
#include "doctor/causes/causes.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

/// A check that a snapshot has no evidence for is left out, and the others still run.
template <class Check> auto isolated(const Check& check) -> decltype(check()) {
  try {
    return check();
  } catch (const Unrecorded&) {
    return {};
  }
}

/// GPUs with one cause share a finding.
void add(Examination& all, Finding finding, std::string_view backend, const std::string& subject) {
  if (finding.backend.empty()) finding.backend = backend;
  const auto same = std::ranges::find_if(all.findings, [&](const Finding& known) {
    return known.cause == finding.cause && known.summary == finding.summary && known.backend == finding.backend &&
           known.fixes == finding.fixes;
  });
  Finding& kept = same != all.findings.end() ? *same : all.findings.emplace_back(finding);
  kept.is_problem |= finding.is_problem;
  if (!subject.empty()) kept.subjects.push_back(subject);
  for (const std::string& line : finding.evidence)
    if (std::ranges::count(kept.evidence, line) == 0) kept.evidence.push_back(line);
}

Finding first_broken_link(const Case& it) {
  const auto survival = [](const Case& each) { return check_survival(each, each.backend); };
  const auto own = it.gpu.vendor == nvidia ? check_nvidia : it.gpu.vendor == amd ? check_amd : check_intel;
  for (const auto check :
       {check_kernel_driver, check_device_nodes, +survival, check_library, check_process, check_masks, own})
    if (const Verdict verdict = isolated([&] { return check(it); })) return *verdict;
  return with_driver_errors(
      Finding("unknown", link::driver_start, "the {} driver loads and does not list it", it.backend.name)
          .seen("the kernel driver is {}, and the device nodes open", it.gpu.driver)
          .unknown(tools_for(it.backend.name)),
      it.backend);
}

void account_for_hardware(const Scene& scene, Examination& all) {
  for (const Gpu& gpu : all.hardware) {
    if (gpu.backend.empty() || gpu.is_listed || !scene.report_of(gpu.backend).asked) continue;
    // The standard selectors take Offload last, so a GPU that only it lists is as good as lost.
    const bool through_another =
        std::ranges::any_of(gpu.devices, [](const std::string& id) { return id.starts_with("opencl:"); });
    add(all, first_broken_link({scene, gpu, scene.report_of(gpu.backend)}).note_if(through_another), gpu.backend,
        gpu.name());
  }
  if (const int error = scene.machine.root.error_in_listing(pci_folder); error != 0 && !scene.system.wsl)
    add(all,
        Finding("bus-unreadable", link::hardware, "the PCI bus cannot be read, so a missing GPU would go unnoticed")
            .seen("{}: {}", pci_folder, describe_errno(error))
            .note_if(true),
        "", "");
}

void try_devices(const Scene& scene, Examination& all) {
  for (const BackendReport& backend : all.backends)
    for (const DeviceReport& device : backend.devices) {
      if (device.hidden) continue;
      if (!device.no_kernels.empty()) {
        add(all, explain_no_kernels(scene, device), backend.name, device.id);
      } else if (scene.depth == Depth::full) {
        const Outcome outcome = scene.machine.run_kernel(device.id);
        const bool right = all.kernel_runs[device.id] =
            !outcome.failure && outcome.ending.kind == Ending::Kind::answered;
        if (!right) add(all, explain_failed_kernel(device, outcome), backend.name, device.id);
        if (outcome.number == lacks_shared_usm) add(all, explain_no_shared_usm(), backend.name, device.id);
      }
    }
}

bool has_no_gpu(Machine& machine) {
  const System system(machine);
  return machine.root.error_in_listing(pci_folder) == 0 && !system.wsl && !machine.root.has("/dev/kfd") &&
         !machine.root.has("/dev/nvidiactl") &&
         std::ranges::all_of(find_hardware(machine, system, {}), &std::string::empty, &Gpu::backend);
}

std::vector<BackendReport> list_backends(Machine& machine, Depth depth, const Changes& changes) {
  const bool hurries = depth == Depth::glance && has_no_gpu(machine);
  const auto is_wanted = [&](std::string_view name) { return !hurries || (name != "hip" && name != "offload"); };
  for (const BackendName& backend : backend_names)
    if (is_wanted(backend.name)) machine.begin_backend(backend.name, changes);
  std::vector<BackendReport> all;
  for (const BackendName& backend : backend_names)
    all.push_back(is_wanted(backend.name) ? machine.backend(backend.name, changes)
                                          : BackendReport{.name = std::string(backend.name)});
  return all;
}

} // namespace

const BackendReport& Scene::report_of(std::string_view backend) const {
  return *std::ranges::find(seen.backends, backend, &BackendReport::name);
}

bool Scene::has_gpu_of(Vendor vendor) const {
  return std::ranges::any_of(seen.hardware,
                             [&](const Gpu& gpu) { return gpu.vendor == vendor && !gpu.backend.empty(); });
}

size_t Scene::devices_with(std::string_view backend, const Changes& more) const {
  Changes all = more;
  all.insert(changes.begin(), changes.end());
  return machine.backend(backend, all).devices.size();
}

Finding& with_driver_errors(Finding& finding, const BackendReport& backend) {
  for (const Diagnostic& problem : backend.problems)
    if (problem.native.name.empty())
      finding.seen("{}", problem.message);
    else
      finding.seen("{} returns {} ({})", problem.native.call, problem.native.number, problem.native.name);
  return backend.ending.output.empty() ? finding : finding.seen("it printed: {}", backend.ending.output);
}

Examination examine(Machine& machine, Depth depth, const Changes& changes) {
  Examination all{.backends = list_backends(machine, depth, changes)};
  for (const BackendReport& backend : all.backends)
    for (const Diagnostic& problem : backend.problems) {
      if (problem.code != info_of(Code::bad_selector).name || changes.contains(settings::device_selector.name))
        continue;
      Finding finding("selector-syntax", link::mask, "{}", problem.message);
      for (const Diagnostic::Entry& note : problem.notes) finding.seen("{}", note.value);
      finding.fixes = problem.fixes;
      Examination rest = examine(machine, depth, {{settings::device_selector.name, std::nullopt}});
      rest.findings.insert(rest.findings.begin(), finding);
      return rest;
    }

  const System system(machine);
  all.system = system.describe();
  all.hardware = find_hardware(machine, system, all.backends);
  const Scene scene{machine, system, all, changes, depth};
  account_for_hardware(scene, all);
  for (const BackendReport& backend : all.backends)
    if (const Verdict verdict = isolated([&] { return check_survival(scene, backend); }))
      add(all, *verdict, backend.name, "");
  std::vector checks{check_adapters, check_selector, check_amd_override, check_icds, check_opencl_platforms, check_wsl};
  if (depth == Depth::full) checks.insert(checks.end(), {check_unregistered_icds, check_dpcpp});
  for (const auto check : checks)
    for (const Finding& finding : isolated([&] { return check(scene); })) add(all, finding, "", "");
  try_devices(scene, all);
  return all;
}

bool Examination::is_healthy() const { return std::ranges::none_of(findings, &Finding::is_problem); }

std::string Examination::state_of(const BackendReport& backend) const {
  const size_t count = backend.devices.size();
  if (!backend.asked) return format("hidden by {}", settings::device_selector.name);
  if (backend.ending.kind != Ending::Kind::answered) return "its driver " + backend.ending.how;
  if (count != 0) return format("{} device{}", count, count == 1 ? "" : "s");
  if (std::ranges::count(hardware, backend.name, &Gpu::backend) != 0) return "no device";
  if (backend.name == "cuda") return "no NVIDIA GPU";
  if (backend.name == "hip") return "no AMD GPU";
  if (backend.name == "level_zero") return "no Intel GPU";
  if (!backend.loaded) return "not installed";
  return backend.name == "opencl" ? "no driver with a device" : "no GPU";
}

std::string tools_for(std::string_view backend) {
  if (backend == "cuda") return "nvidia-smi";
  if (backend == "hip") return "rocminfo  # or amd-smi list";
  if (backend == "level_zero") return "ZE_ENABLE_LOADER_DEBUG_TRACE=1 candor doctor";
  if (backend == "opencl") return "OCL_ICD_DEBUG=7 clinfo --list";
  return backend == "offload" ? "llvm-offload-device-info" : "strace -f -e trace=openat sycl-ls";
}

Diagnostic as_diagnostic(const Finding& finding) {
  const std::string subject = finding.subjects.empty() ? "" : join(finding.subjects) + ": ";
  Report report(Code::backend_absent, "{}{}{}", subject, finding.certainty == "likely" ? "likely " : "",
                finding.summary);
  report.backend(finding.backend)
      .fact("cause", finding.cause)
      .fact("certainty", finding.certainty)
      .fact("link", finding.link);
  for (const std::string& line : finding.evidence) report.note("seen", "{}", line);
  if (!finding.settle.empty()) report.note("check", "{}", finding.settle);
  for (const std::string& fix : finding.fixes) report.fix("{}", fix);
  return report.diagnostic();
}

} // namespace candor::doctor
