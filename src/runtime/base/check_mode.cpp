#include "runtime/base/check_mode.hpp"

#include "diagnostic/settings.hpp"
#include "runtime/base/failure.hpp"

namespace candor::runtime {
namespace {

std::optional<CheckMode> read_setting() {
  if (const std::optional<bool> on = settings::check.flag()) return *on ? CheckMode::all : CheckMode::off;
  const std::string value = lower_case(settings::check.value());
  if (value.empty()) return CheckMode::off;
  if (value == "all") return CheckMode::all;
  return value == "memory" ? std::optional(CheckMode::memory) : std::nullopt;
}

std::optional<CheckMode> setting() {
  static const std::optional<CheckMode> mode = read_setting();
  return mode;
}

} // namespace

CheckMode check_mode() noexcept { return setting().value_or(CheckMode::off); }

void validate_check_mode(source_location where) {
  if (!setting())
    raise(Report(Code::invalid_argument, "{}={} is not understood", settings::check.name, settings::check.value())
              .at(where)
              .fix("set it to 1 for all checks, to `memory` for all but those of races, or to 0"));
}

} // namespace candor::runtime
