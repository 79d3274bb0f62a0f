#include "runtime/base/check_mode.hpp"

#include "diagnostic/settings.hpp"
#include "runtime/base/failure.hpp"

#include <atomic>

namespace candor::runtime {
namespace {

struct CheckSetting {
  CheckMode mode = CheckMode::off;
  bool continues = false;
  bool is_understood = true;
};

CheckSetting read_setting() {
  if (const std::optional<bool> on = settings::check.flag()) return {*on ? CheckMode::all : CheckMode::off};
  const std::string value = lower_case(settings::check.value());
  if (value.empty()) return {};
  CheckSetting setting{CheckMode::all};
  for (const std::string_view item : split(value, ',')) {
    const std::string_view word = trim(item);
    if (word != "1" && word != "all" && word != "memory" && word != "continue") return {.is_understood = false};
    if (word == "memory") setting.mode = CheckMode::memory;
    setting.continues |= word == "continue";
  }
  return setting;
}

const CheckSetting& setting() {
  static const CheckSetting value = read_setting();
  return value;
}

std::atomic<bool> is_switched_on = false;

} // namespace

CheckMode check_mode() noexcept { return is_switched_on && !checks_whole_run() ? CheckMode::all : setting().mode; }

bool checks_whole_run() noexcept { return setting().mode != CheckMode::off; }

bool checks_continue() noexcept { return setting().continues; }

void switch_checks(bool on) noexcept { is_switched_on = on; }

void validate_check_mode(source_location where) {
  if (!setting().is_understood)
    raise(Report(Code::invalid_argument, "{}={} is not understood", settings::check.name, settings::check.value())
              .at(where)
              .fix("set it to 1 for all checks, to `memory` for all but those of races, or to 0")
              .fix("to go on after a finding, set it to `continue` or `memory,continue`"));
}

} // namespace candor::runtime
