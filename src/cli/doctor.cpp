#include "cli/doctor.hpp"

#include "cli/installation.hpp"
#include "doctor/printing.hpp"

#include <fstream>

namespace candor::cli {
namespace {

using doctor::Examination;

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
  const std::string text =
      options.json ? encode(all) + "\n" : report_text(all, viewpoint, doctor::supports_colour(stdout));
  std::fputs(text.c_str(), stdout);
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
