#include "doctor/machine.hpp"

#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"
#include "doctor/library.hpp"
#include "doctor/program.hpp"

namespace candor::doctor {
namespace {

std::string question_for(const std::vector<std::string>& request, const EnvironmentChanges& changes, bool plain) {
  std::string question = format("probe {}{}", join(request, " "), plain ? " in a plain process" : "");
  for (const auto& [name, value] : changes)
    question += value ? format(" with {}={}", name, *value) : " without " + name;
  return question;
}

/// Turns off logs and caches for a probe. The parent does the logging, and a probe must leave no files behind.
EnvironmentChanges without_logs_and_caches() {
  EnvironmentChanges changes{{settings::log.name, "quiet"},
                             {"CUDA_CACHE_DISABLE", "1"},
                             {"NEO_CACHE_PERSISTENT", "0"},
                             {"POCL_KERNEL_CACHE", "0"}};
  for (const char* name : {settings::log_loader.name, settings::cache_dir.name, "XDG_CACHE_HOME", "HOME"})
    changes[name];
  for (const BackendTraits& backend : backends_by_preference) changes[backend.log_setting];
  return changes;
}

std::string helper_folder_of(const LiveMachine& live) { return live.probe.substr(0, live.probe.rfind('/')); }

} // namespace

Machine::Machine(LiveMachine live)
    : root(*this, "root", live.sysroot), host(*this, "host", ""), live_(std::move(live)) {
  if (live_->program.empty()) return;
  const Program program = inspect_program(live_->program, helper_folder_of(*live_));
  program_changes_ = program.changes;
  program_has_asan_ = program.has_address_sanitizer;
}

Machine::Machine(Evidence snapshot)
    : root(*this, "root", ""), host(*this, "host", ""), evidence_(std::move(snapshot)) {}

const Observation& Machine::observe(const std::string& question, const std::function<Observation()>& look) {
  const std::string key = as_utf8(question);
  if (const auto known = evidence_.find(key); known != evidence_.end()) return known->second;
  if (!live_) throw Unrecorded();
  const Observation found = look();
  return evidence_[key] = {found.error, as_utf8(found.text)};
}

std::optional<std::string> Machine::variable(const std::string& name) {
  const Observation& found = observe("variable " + name, [&] {
    if (program_changes_.contains(name)) return Observation{0, program_changes_.at(name).value_or("")};
    const char* value = std::getenv(name.c_str());
    return value ? Observation{0, value} : Observation{ENOENT};
  });
  return found.error == 0 ? std::optional(found.text) : std::nullopt;
}

std::string Machine::viewpoint() {
  return observe("viewpoint", [&] { return Observation{0, live_->own_backend ? "this process" : live_->program}; })
      .text;
}

bool Machine::has_address_sanitizer() {
  const auto look = [&] { return Observation{program_has_asan_ || doctor::has_address_sanitizer() ? 0 : ENOENT}; };
  return observe("address sanitizer", look).error == 0;
}

std::unique_ptr<Child> Machine::start(const std::vector<std::string>& request, EnvironmentChanges changes,
                                      bool plain) const {
  if (!live_) throw Unrecorded();
  if (!plain) changes.insert(program_changes_.begin(), program_changes_.end());
  changes.merge(without_logs_and_caches());
  if (!live_->sysroot.empty() && !std::getenv("OCL_ICD_VENDORS"))
    changes.try_emplace("OCL_ICD_VENDORS", live_->sysroot + "/etc/OpenCL/vendors");
  std::vector<std::string> command{live_->probe};
  command.insert(command.end(), request.begin(), request.end());
  return std::make_unique<Child>(helper_folder_of(*live_), command, changes);
}

template <class Report>
Report Machine::probe(const std::vector<std::string>& request, const EnvironmentChanges& changes, bool plain) {
  const std::string question = question_for(request, changes, plain);
  const auto look = [&] {
    const auto begun = started_.extract(question);
    const std::unique_ptr<Child> child = begun ? std::move(begun.mapped()) : start(request, changes, plain);
    const Ending ending = child->finish();
    Report report = ending.kind == Ending::Kind::answered ? decode<Report>(child->answer()) : Report();
    report.ending = ending;
    return Observation{0, encode(report)};
  };
  return decode<Report>(observe(question, look).text);
}

void Machine::begin_backend(std::string_view name, const EnvironmentChanges& changes) {
  if (!live_ || live_->own_backend) return;
  const std::vector<std::string> request{"backend", std::string(name)};
  started_[question_for(request, changes, false)] = start(request, changes, false);
}

BackendReport Machine::backend(std::string_view name, const EnvironmentChanges& changes) {
  if (live_ && live_->own_backend && changes.empty()) return live_->own_backend(name);
  auto report = probe<BackendReport>({"backend", std::string(name)}, changes);
  report.name = name;
  return report;
}

LibraryReport Machine::library(const std::string& name, const EnvironmentChanges& changes) {
  if (live_ && live_->own_backend && changes.empty()) return load_library(name, false);
  return probe<LibraryReport>({"library", name}, changes);
}

BackendReport Machine::backend_in_plain_process(std::string_view name) {
  return probe<BackendReport>({"backend", std::string(name)}, {}, true);
}

LibraryReport Machine::icd(const std::string& name) { return probe<LibraryReport>({"icd", name}, {}); }

Outcome Machine::run_kernel(const std::string& device) {
  return probe<Outcome>({"kernel"}, {{settings::device_selector.name, device}});
}

Outcome Machine::open_node(const std::string& path) { return probe<Outcome>({"open", root.place(path)}, {}); }

Outcome Machine::compile_empty_file() {
  const auto look = [&] {
    const std::string folder = helper_folder_of(*live_);
    Child compiler(folder,
                   {folder + "/../../bin/candor++", "-fsyntax-only", "-include", "cstdlib", "-xc++", "/dev/null"},
                   without_logs_and_caches());
    Outcome outcome;
    outcome.ending = compiler.finish(true);
    return Observation{0, encode(outcome)};
  };
  return decode<Outcome>(observe("compile an empty file", look).text);
}

Outcome Machine::mig_mode(const std::string& pci_address) { return probe<Outcome>({"mig", pci_address}, {}); }

} // namespace candor::doctor
