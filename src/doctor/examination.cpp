#include "diagnostic/report.hpp"
#include "diagnostic/settings.hpp"
#include "doctor/causes/causes.hpp"

#include <algorithm>

namespace candor::doctor {
namespace {

/// Runs a check, and returns nothing if a snapshot lacks its evidence, so that the other checks still run.
template <class Check> auto unless_unrecorded(const Check& check) -> decltype(check()) {
  try {
    return check();
  } catch (const Unrecorded&) {
    return {};
  }
}

/// Adds a finding. GPUs that have the same cause share one finding.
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

Finding first_broken_link(const MissingGpu& missing) {
  const auto crash_or_hang = [](const MissingGpu& each) { return check_crash_or_hang(each, each.backend); };
  const auto own = missing.gpu.vendor == nvidia ? check_nvidia : missing.gpu.vendor == amd ? check_amd : check_intel;
  for (const auto check :
       {check_kernel_driver, check_device_nodes, +crash_or_hang, check_library, check_process, check_masks, own})
    if (const Verdict verdict = unless_unrecorded([&] { return check(missing); })) return *verdict;
  return with_driver_errors(
      Finding("unknown", link::driver_start, "the {} driver loads and does not list it", missing.backend.name)
          .seen("the kernel driver is {}, and the device nodes open", missing.gpu.driver)
          .unknown(tools_for(missing.backend.name)),
      missing.backend);
}

void account_for_hardware(const RuleContext& context, Examination& all) {
  for (const Gpu& gpu : all.hardware) {
    if (gpu.backend.empty() || gpu.is_listed || !context.report_of(gpu.backend).asked) continue;
    // A GPU that works through OpenCL gets only a note. Offload does not count, since the standard selectors choose it
    // last.
    const bool through_another =
        std::ranges::any_of(gpu.devices, [](const std::string& id) { return id.starts_with("opencl:"); });
    add(all, first_broken_link({context, gpu, context.report_of(gpu.backend)}).harmless_if(through_another),
        gpu.backend, gpu.name());
  }
  if (const int error = context.machine.root.error_in_listing(pci_folder); error != 0 && !context.system.wsl)
    add(all,
        Finding("bus-unreadable", link::hardware, "the PCI bus cannot be read, so a missing GPU would go unnoticed")
            .seen("{}: {}", pci_folder, describe_errno(error))
            .harmless_if(true),
        "", "");
}

void try_devices(const RuleContext& context, Examination& all) {
  for (const BackendReport& backend : all.backends)
    for (const DeviceReport& device : backend.devices) {
      if (device.hidden) continue;
      if (!device.no_kernels.empty()) {
        add(all, explain_no_kernels(context, device), backend.name, device.id);
      } else if (context.depth == Depth::full) {
        const Outcome outcome = context.machine.run_kernel(device.id);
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

std::vector<BackendReport> list_backends(Machine& machine, Depth depth, const EnvironmentChanges& changes) {
  const bool skips_gpu_libraries = depth == Depth::quick && has_no_gpu(machine);
  const auto is_wanted = [&](std::string_view name) {
    return !skips_gpu_libraries || (name != "hip" && name != "offload");
  };
  for (const BackendTraits& backend : backends_by_preference)
    if (is_wanted(backend.name)) machine.begin_backend(backend.name, changes);
  std::vector<BackendReport> all;
  all.reserve(std::size(backends_by_preference));
  for (const BackendTraits& backend : backends_by_preference)
    all.push_back(is_wanted(backend.name) ? machine.backend(backend.name, changes)
                                          : BackendReport{.name = std::string(backend.name)});
  return all;
}

} // namespace

const BackendReport& RuleContext::report_of(std::string_view backend) const {
  return *std::ranges::find(seen.backends, backend, &BackendReport::name);
}

bool RuleContext::has_gpu_of(Vendor vendor) const {
  return std::ranges::any_of(seen.hardware,
                             [&](const Gpu& gpu) { return gpu.vendor == vendor && !gpu.backend.empty(); });
}

size_t RuleContext::devices_with(std::string_view backend, const EnvironmentChanges& more) const {
  EnvironmentChanges all = more;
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

Examination examine(Machine& machine, Depth depth, const EnvironmentChanges& changes) {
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
  const RuleContext context{machine, system, all, changes, depth};
  account_for_hardware(context, all);
  for (const BackendReport& backend : all.backends)
    if (const Verdict verdict = unless_unrecorded([&] { return check_crash_or_hang(context, backend); }))
      add(all, *verdict, backend.name, "");
  std::vector checks{check_adapters, check_selector, check_amd_override, check_icds, check_opencl_platforms, check_wsl};
  if (depth == Depth::full)
    checks.insert(checks.end(), {check_icds_without_platform, check_unregistered_icds, check_dpcpp, check_compiler});
  for (const auto check : checks)
    for (const Finding& finding : unless_unrecorded([&] { return check(context); })) add(all, finding, "", "");
  try_devices(context, all);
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
