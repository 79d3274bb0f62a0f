#include "diagnostic/log.hpp"

#include "diagnostic/settings.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace candor::log {
namespace {

constexpr std::array<std::string_view, 5> level_names{"debug", "info", "warning", "error", "quiet"};

Level read_threshold() {
  const std::string value = settings::log.value();
  const auto* found = std::ranges::find(level_names, lower_case(value));
  if (found != level_names.end()) return static_cast<Level>(found - level_names.begin());
  if (!value.empty())
    write(Level::warning,
          format("{}={} is not one of {}; using warning", settings::log.name, value, join(level_names)));
  return Level::warning;
}

} // namespace

bool enabled(Level level) {
  static const Level threshold = read_threshold();
  return level >= threshold;
}

void write(Level level, std::string_view message) {
  const std::string_view name = level_names[static_cast<size_t>(level)];
  // One call, so that lines from several threads do not mix.
  std::fprintf(stderr, "candor: %.*s: %.*s\n", static_cast<int>(name.size()), name.data(),
               static_cast<int>(message.size()), message.data());
}

void unthrowable(std::string_view text) noexcept { write(Level::error, text); }

} // namespace candor::log
