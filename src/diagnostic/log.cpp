#include "diagnostic/log.hpp"

#include "diagnostic/rank.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace candor::log {
namespace {

constexpr std::array<const char*, 5> level_names{"debug", "info", "warning", "error", "quiet"};
constexpr std::array<const char*, 5> level_tags{"DEBUG", "INFO", "WARNING", "ERROR", "QUIET"};

/// Prints a line with a single call, so that lines from different threads do not interleave.
void print(Level level, std::string_view message, std::string_view prefix = "") {
  std::fprintf(stderr, "candor: %s: %s%.*s%.*s\n", level_names[static_cast<size_t>(level)], Rank::label(),
               static_cast<int>(prefix.size()), prefix.data(), static_cast<int>(message.size()), message.data());
}

std::optional<Level> level_named(std::string_view name) {
  const auto* found = std::ranges::find(level_names, lower_case(name));
  return found == level_names.end() ? std::nullopt : std::optional(static_cast<Level>(found - level_names.begin()));
}

Level read_threshold() {
  const std::string value = settings::log.value();
  const std::optional<Level> level = level_named(value);
  if (!level && !value.empty())
    print(Level::warning,
          format("{}={} is not one of {}; using warning", settings::log.name, value, join(level_names)));
  return level.value_or(Level::warning);
}

/// Returns the text before and after the first `separator`, each without surrounding white space.
std::pair<std::string_view, std::string_view> split_once(std::string_view text, char separator) {
  const size_t at = std::min(text.find(separator), text.size());
  return {trim(text.substr(0, at)), trim(text.substr(std::min(at + 1, text.size())))};
}

} // namespace

Channel::Channel() {
  static const Level threshold = read_threshold();
  threshold_ = threshold;
}

Channel::Channel(Setting setting) : Channel() {
  const std::string value = setting.value();
  if (value.empty()) return;
  if (value.size() > max_length) {
    print(Level::warning, format("{} is ignored: it has {} characters, and at most {} are read", setting.name,
                                 value.size(), max_length));
    return;
  }
  tag_ = setting.name + std::size("UR_LOG_") - 1;
  for (const std::string_view option : split(value, ';')) {
    if (trim(option).empty()) continue;
    if (const std::string problem = apply(option); !problem.empty())
      print(Level::warning, format("{}={}: `{}` is ignored: {}", setting.name, value, trim(option), problem));
  }
}

std::string Channel::apply(std::string_view option) {
  const auto [name, value] = split_once(option, ':');
  const std::string key = lower_case(name);
  if (key == "level" || key == "flush") { // `flush` is only validated, since every line is flushed.
    const std::optional<Level> level = level_named(value);
    if (level && key == "level") threshold_ = *level;
    return level ? "" : format("the levels are {}", join(level_names));
  }
  if (key == "fileline") return ""; // Line numbers in Candor's source would not help a user.
  if (key != "output") return "a part is level:LEVEL, flush:LEVEL or output:PLACE";

  const auto [kind, path] = split_once(value, ',');
  const std::string place = lower_case(kind);
  if (place == "file" && !path.empty()) {
    std::FILE* file = std::fopen(std::string(path).c_str(), "ae");
    if (!file) return "the file cannot be opened: " + describe_errno(errno);
    own_file_.reset(file, &std::fclose);
    output_ = file;
  } else if ((place == "stdout" || place == "stderr") && path.empty()) {
    output_ = place == "stdout" ? stdout : stderr;
  } else {
    return "the outputs are stdout, stderr and file,PATH";
  }
  return "";
}

void Channel::write(Level level, std::string_view message) const {
  if (!tag_) {
    print(level, message);
    return;
  }
  std::fprintf(output_, "<%s>[%s]: %s%.*s\n", tag_, level_tags[static_cast<size_t>(level)], Rank::label(),
               static_cast<int>(message.size()), message.data());
  std::fflush(output_);
}

void unthrowable(std::string_view text, std::string_view prefix) noexcept { print(Level::error, text, prefix); }

} // namespace candor::log
