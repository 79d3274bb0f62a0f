#include "doctor/reports.hpp"

#include "diagnostic/log.hpp"

#include <algorithm>
#include <atomic>

namespace candor::doctor {
namespace {

constexpr log::Level info = log::Level::info;

const log::Channel& loader_log() {
  // Static destructors may still log, so it is never destroyed.
  static const auto* const channel = new log::Channel(settings::log_loader);
  return *channel;
}

std::atomic<size_t> adapters_asked = 0;
std::atomic<size_t> adapters_loaded = 0;

} // namespace

long long BackendReport::native_error() const {
  for (const Diagnostic& problem : problems)
    if (!problem.native.name.empty()) return problem.native.number;
  return 0;
}

std::string BackendReport::library(std::string_view start) const {
  for (const std::string& path : libraries)
    if (path.substr(path.rfind('/') + 1).starts_with(start)) return path;
  return "";
}

bool BackendReport::mentions(std::string_view words) const {
  return contains(ending.output, words) ||
         std::ranges::any_of(problems, [&](const Diagnostic& problem) { return contains(problem.message, words); });
}

void log_backend(const BackendReport& report) {
  const BackendTraits& backend = *std::ranges::find(backends_by_preference, report.name, &BackendTraits::name);
  const log::Channel own_log(Setting{backend.log_setting});
  adapters_asked += report.asked;
  adapters_loaded += report.loaded;
  if (report.loaded)
    loader_log().at(info, "loaded the {} adapter", backend.title);
  else
    loader_log().at(info, "did not load the {} adapter: {}", backend.title,
                    report.problems.empty() ? "its driver " + report.ending.how : report.problems[0].message);
  if (!report.asked) return;
  own_log.at(info, "{}: found {} platforms", backend.title, report.platform_count);
  for (const Diagnostic& problem : report.problems) own_log.at(info, "{}", problem.text());
  for (const DeviceReport& device : report.devices)
    own_log.at(log::Level::debug, "{} is {}{}", device.id, device.name, device.hidden ? ", and is hidden" : "");
}

void log_total() {
  static std::atomic<size_t> told = 0;
  constexpr size_t all = std::size(backends_by_preference);
  if (const size_t asked = adapters_asked; told.exchange(asked) != asked)
    loader_log().at(info, "loaded {} of {} adapters; {} not asked", adapters_loaded.load(), all, all - asked);
}

} // namespace candor::doctor
