// Describes the loaded backends to the doctor.
#include "doctor/examination.hpp"
#include "doctor/library.hpp"
#include "doctor/printing.hpp"
#include "runtime/base/process.hpp"
#include "runtime/devices/backend.hpp"

#include <candor/backends.hpp>

#include <algorithm>

namespace candor::runtime {
namespace {

std::string text_or_none(const char* text) { return text ? text : ""; }

doctor::DeviceReport describe(const Device& device, bool hidden) {
  const candor_device_info& info = device.info;
  std::vector<std::string_view> aspects;
  for (const sycl::aspect aspect : all_aspects())
    if (device.has(aspect)) aspects.push_back(name_of(aspect));
  return {.id = device.id,
          .type = info.type == CANDOR_DEVICE_GPU   ? "gpu"
                  : info.type == CANDOR_DEVICE_CPU ? "cpu"
                                                   : "fpga",
          .platform = device.platform.info.name,
          .name = info.name,
          .version = info.version,
          .driver = info.driver_version,
          .vendor_id = info.vendor_id,
          .pci_address = text_or_none(info.pci_address),
          .no_kernels = text_or_none(info.no_kernels),
          .hidden = hidden,
          .details = {{"vendor", info.vendor},
                      {"compute units", std::to_string(info.compute_units)},
                      {"global memory", describe_bytes(info.global_memory_bytes)},
                      {"local memory", describe_bytes(info.local_memory_bytes)},
                      {"work-group size", format("up to {}", info.max_group_size)},
                      {"sub-group sizes", join(device.sub_group_sizes())},
                      {"aspects", join(aspects, " ")}}};
}

doctor::BackendReport whole_report(std::string_view name) {
  Backend& backend = *std::ranges::find(backends(), name, &Backend::name);
  backend.findings();
  doctor::BackendReport report = backend.report();
  report.libraries = doctor::loaded_libraries();
  return report;
}

doctor::Machine this_machine() {
  return doctor::Machine({.probe = private_folder() + "/candor-probe", .own_backend = whole_report});
}

} // namespace

doctor::BackendReport Backend::report() const {
  doctor::BackendReport all{std::string(name()), DeviceFilter::current().may_admit(id), adapter_ != nullptr,
                            platform_count_};
  for (const Device& device : devices_)
    all.devices.push_back(describe(device, std::ranges::count(findings_.hidden, &device) != 0));
  all.problems = findings_.problems;
  return all;
}

std::vector<Diagnostic> diagnose_absences() {
  doctor::Machine machine = this_machine();
  std::vector<Diagnostic> causes;
  for (const doctor::Finding& finding : doctor::examine(machine, doctor::Depth::listing).findings)
    if (!finding.cause.starts_with("selector-") && (finding.is_problem || finding.link == doctor::link::mask))
      causes.push_back(doctor::as_diagnostic(finding));
  return causes;
}

} // namespace candor::runtime

std::string candor::detail::report_backend(std::string_view name) { return encode(runtime::whole_report(name)); }

candor::DoctorReport candor::examine_machine() {
  doctor::Machine machine = runtime::this_machine();
  const doctor::Examination all = doctor::examine(machine, doctor::Depth::full);
  return {all.is_healthy(), doctor::report_text(all, machine.viewpoint(), false), encode(all)};
}
