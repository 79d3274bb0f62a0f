#include "cli/ls.hpp"

#include "cli/installation.hpp"
#include "diagnostic/settings.hpp"
#include "doctor/printing.hpp"

#include <algorithm>

namespace candor::cli {
namespace {

using doctor::BackendReport;
using doctor::DeviceReport;
using doctor::Finding;

/// Prints a device's line. Like DPC++'s sycl-ls, the caller leaves out the id while a selector is set.
void print_device(doctor::Printer& out, const BackendReport& backend, const DeviceReport& device, bool with_id) {
  out.put(format("[{}:{}]{} {}, {} {}{} [{}]\n", backend.name, device.type, with_id ? format("[{}]", device.id) : "",
                 device.platform, device.name, device.version,
                 device.no_kernels.empty() ? "" : format(" (cannot run SYCL kernels: {})", device.no_kernels),
                 device.driver));
}

void print_backends(doctor::Printer& out, const doctor::Examination& all) {
  for (const BackendReport& backend : all.backends) {
    out.put(format("\n{} backend: {}\n", backend.name, all.state_of(backend)));
    for (const Diagnostic& problem : backend.problems)
      out.put(format("  {}\n", join(split(problem.text(), '\n'), "\n  ")));
    out.put(format("  to see more: {}\n", doctor::tools_for(backend.name)));
  }
}

/// All vendors' libraries are loaded if the user names a backend, or asks for details or a log.
doctor::Depth depth_for(const ListOptions& options) {
  std::vector<Setting> asking{settings::device_selector, settings::log, settings::log_loader};
  for (const BackendTraits& backend : backends_by_preference) asking.push_back({backend.log_setting});
  const bool plain = std::ranges::all_of(asking, &std::string::empty, &Setting::value);
  return plain && !options.verbose && !options.json ? doctor::Depth::quick : doctor::Depth::listing;
}

} // namespace

int list_devices(const ListOptions& options) {
  if (options.ignore_selector) unsetenv(settings::device_selector.name);
  doctor::Machine machine({.probe = probe_path(), .sysroot = options.sysroot});
  const doctor::Examination all = doctor::examine(machine, depth_for(options));
  doctor::Printer out(doctor::supports_colour(stdout));
  doctor::Printer errors(doctor::supports_colour(stderr));
  if (!all.findings.empty() && all.findings[0].cause == "selector-syntax") {
    errors.finding(all.findings[0]);
    if (options.json)
      std::puts(encode(all).c_str());
    else
      std::fputs(errors.text().c_str(), stderr);
    return 1;
  }
  for (const BackendReport& backend : all.backends) doctor::log_backend(backend);
  doctor::log_total();
  if (options.json) return std::puts(encode(all).c_str()) < 0;

  const bool filtered = !settings::device_selector.value().empty();
  for (const BackendReport& backend : all.backends)
    for (const DeviceReport& device : backend.devices) {
      if (device.hidden) continue;
      print_device(out, backend, device, !filtered);
      if (!options.verbose) continue;
      for (const auto& [name, value] : device.details) out.put(format("  {:<17}{}\n", name, value));
    }
  if (options.verbose) print_backends(out, all);
  std::fputs(out.text().c_str(), stdout);
  std::fflush(stdout);
  for (const Finding& finding : all.findings)
    if (finding.is_problem || finding.link == doctor::link::mask || options.verbose) errors.finding(finding);
  if (filtered) errors.put("To see all devices, with their ids, pass --ignore-device-selectors.\n");
  std::fputs(errors.text().c_str(), stderr);
  return 0;
}

} // namespace candor::cli
