#include "cli/doctor.hpp"

#include "cli/printing.hpp"

#include <algorithm>
#include <fstream>

namespace candor::cli {
namespace {

using doctor::Examination;
using doctor::Finding;
using Tone = Printer::Tone;

void print_row(Printer& out, Tone tone, const std::string& name, const std::string& state) {
  const char* mark = tone == Tone::good ? "ok" : tone == Tone::bad ? "FAIL" : tone == Tone::notable ? "note" : "-";
  out.put(format("  {:<6}", mark), tone)
      .put(format("{:<12}  ", name))
      .put(state + "\n", tone == Tone::quiet ? tone : Tone::plain);
}

void print_hardware(Printer& out, const Examination& all) {
  out.put("\nHardware\n", Tone::strong);
  if (all.hardware.empty()) out.put("  no GPU or accelerator\n", Tone::quiet);
  for (const doctor::Gpu& gpu : all.hardware) {
    const auto finding = std::ranges::find_if(
        all.findings, [&](const Finding& each) { return std::ranges::count(each.subjects, gpu.name()) != 0; });
    const auto works = [&](const std::string& id) { return all.kernel_runs.contains(id) && all.kernel_runs.at(id); };
    if (!gpu.devices.empty() && (finding == all.findings.end() || !finding->is_problem))
      print_row(out, std::ranges::any_of(gpu.devices, works) ? Tone::good : Tone::bad, gpu.name(), join(gpu.devices));
    else if (finding != all.findings.end())
      print_row(out, finding->is_problem ? Tone::bad : Tone::notable, gpu.name(), "stops at: " + finding->link);
    else if (gpu.backend.empty())
      print_row(out, Tone::quiet, gpu.name(), "no SYCL backend serves it");
    else if (gpu.is_listed && gpu.hidden.empty())
      print_row(out, Tone::bad, gpu.name(), "is listed, and cannot run kernels");
    else
      print_row(out, Tone::notable, gpu.name(), "hidden by ONEAPI_DEVICE_SELECTOR");
  }
}

void print_backends(Printer& out, const Examination& all) {
  out.put("\nBackends\n", Tone::strong);
  for (const doctor::BackendReport& backend : all.backends) {
    const bool at_fault = std::ranges::any_of(
        all.findings, [&](const Finding& each) { return each.is_problem && each.backend == backend.name; });
    if (backend.devices.empty())
      print_row(out, at_fault ? Tone::bad : Tone::quiet, backend.name, all.state_of(backend));
    for (const doctor::DeviceReport& device : backend.devices) {
      const auto run = all.kernel_runs.find(device.id);
      if (run != all.kernel_runs.end())
        print_row(out, run->second ? Tone::good : Tone::bad, device.id,
                  device.name + (run->second ? ": ran a kernel" : ": failed to run a kernel"));
      else
        print_row(out, Tone::quiet, device.id, device.name + ": " + (device.hidden ? "hidden" : device.no_kernels));
    }
  }
}

void print_report(const Examination& all, const std::string& viewpoint) {
  Printer out(stdout);
  out.put(format("{}{}\n", all.system, viewpoint.empty() ? "" : "; as " + viewpoint + " sees it"));
  print_hardware(out, all);
  print_backends(out, all);
  for (const bool problems : {true, false})
    for (const Finding& finding : all.findings)
      if (finding.is_problem == problems && !finding.cause.starts_with("opencl-no-")) // which its row has told
        out.put("\n").finding(finding);
  const auto count = std::ranges::count_if(all.findings, &Finding::is_problem);
  out.put(count == 0 ? "\nAll is well.\n" : format("\n{} problem{} found.\n", count, count == 1 ? "" : "s"),
          count == 0 ? Tone::good : Tone::bad);
}

doctor::Evidence read_snapshot(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(describe_errno(errno));
  std::string text(doctor::max_snapshot_bytes + 1, ' ');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.size() > doctor::max_snapshot_bytes)
    throw std::runtime_error("it has more than " + describe_bytes(doctor::max_snapshot_bytes));
  return doctor::decode_snapshot(text);
}

int report_on(doctor::Machine& machine, const DoctorOptions& options) {
  const Examination all = doctor::examine(machine, doctor::Depth::full);
  const std::string viewpoint = machine.viewpoint();
  options.json ? static_cast<void>(std::puts(encode(all).c_str())) : print_report(all, viewpoint);
  if (!options.save.empty() && !(std::ofstream(options.save) << encode(machine.evidence()) << std::flush))
    throw std::runtime_error(format("cannot write {}: {}", options.save, describe_errno(errno)));
  return all.is_healthy() ? 0 : 1;
}

} // namespace

int run_doctor(const DoctorOptions& options) {
  if (options.load.empty()) {
    doctor::Machine machine({probe_path(), options.sysroot, options.program});
    return report_on(machine, options);
  }
  try {
    doctor::Machine machine(read_snapshot(options.load));
    return report_on(machine, options);
  } catch (const doctor::Unrecorded&) {
    throw std::runtime_error(format("cannot load {}: a part of its evidence has been taken out", options.load));
  } catch (const std::exception& error) {
    throw std::runtime_error(format("cannot load {}: {}", options.load, error.what()));
  }
}

} // namespace candor::cli
