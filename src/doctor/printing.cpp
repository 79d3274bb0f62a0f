#include "doctor/printing.hpp"

#include "diagnostic/settings.hpp"
#include "doctor/machine.hpp"

#include <algorithm>
#include <unistd.h>

namespace candor::doctor {
namespace {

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
  for (const Gpu& gpu : all.hardware) {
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
  for (const BackendReport& backend : all.backends) {
    const bool at_fault = std::ranges::any_of(
        all.findings, [&](const Finding& each) { return each.is_problem && each.backend == backend.name; });
    if (backend.devices.empty())
      print_row(out, at_fault ? Tone::bad : Tone::quiet, backend.name, all.state_of(backend));
    for (const DeviceReport& device : backend.devices) {
      const auto run = all.kernel_runs.find(device.id);
      if (run != all.kernel_runs.end())
        print_row(out, run->second ? Tone::good : Tone::bad, device.id,
                  device.name + (run->second ? ": ran a kernel" : ": failed to run a kernel"));
      else
        print_row(out, Tone::quiet, device.id, device.name + ": " + (device.hidden ? "hidden" : device.no_kernels));
    }
  }
}

} // namespace

bool supports_colour(std::FILE* stream) {
  return isatty(fileno(stream)) && Setting{"NO_COLOR"}.value().empty() && Setting{"TERM"}.value() != "dumb";
}

Printer& Printer::put(std::string_view text, Tone tone) {
  std::string safe = as_utf8(std::string(text));
  std::ranges::replace_if(
      safe, [](unsigned char letter) { return std::iscntrl(letter) && letter != '\n' && letter != '\t'; }, '?');
  if (coloured_ && tone != Tone::plain) safe = format("\033[{}m{}\033[0m", static_cast<int>(tone), safe);
  text_ += safe;
  return *this;
}

void Printer::row(std::string_view label, std::string_view text) {
  for (const std::string_view line : split(text, '\n'))
    put(format("  {:<7}", std::exchange(label, "")), Tone::quiet).put(line).put("\n");
}

void Printer::finding(const Finding& finding) {
  const std::string subject = finding.subjects.empty() ? finding.backend : join(finding.subjects);
  put(finding.is_problem ? "problem: " : "note: ", finding.is_problem ? Tone::bad : Tone::notable);
  put(format("{}{}{}{}", subject, subject.empty() ? "" : ": ", finding.certainty == "likely" ? "likely " : "",
             finding.summary),
      Tone::strong);
  put(format(" [{}]\n", finding.cause), Tone::quiet);
  if (finding.is_problem) row("link", format("{} (cause {})", finding.link, finding.certainty));
  for (const std::string& line : finding.evidence) row("seen", line);
  if (!finding.settle.empty()) row("check", finding.settle);
  for (const std::string& fix : finding.fixes) row("fix", fix);
}

std::string report_text(const Examination& all, const std::string& viewpoint, bool coloured) {
  Printer out(coloured);
  out.put(format("{}{}\n", all.system, viewpoint.empty() ? "" : "; as " + viewpoint + " sees it"));
  print_hardware(out, all);
  print_backends(out, all);
  for (const bool problems : {true, false})
    for (const Finding& finding : all.findings)
      if (finding.is_problem == problems && !finding.cause.starts_with("opencl-no-")) // Its row already says so.
        out.put("\n").finding(finding);
  const auto count = std::ranges::count_if(all.findings, &Finding::is_problem);
  out.put(count == 0 ? "\nAll is well.\n" : format("\n{} problem{} found.\n", count, count == 1 ? "" : "s"),
          count == 0 ? Tone::good : Tone::bad);
  return out.text();
}

} // namespace candor::doctor
