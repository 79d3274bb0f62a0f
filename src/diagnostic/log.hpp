// Log messages, which go to stderr if their level reaches CANDOR_LOG. Failures are thrown, not logged.
#pragma once

#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"

#include <cstdio>
#include <memory>

namespace candor::log {

enum class Level { debug, info, warning, error, quiet };

/// The log of one component of Candor. A setting in the syntax of DPC++'s UR_LOG_ variables, such as
/// `level:info;output:file,PATH`, overrides CANDOR_LOG for it. An invalid option is skipped with a warning.
class Channel {
public:
  static constexpr size_t max_length = 4096; ///< the longest setting that is read

  /// Creates the default channel, which only CANDOR_LOG controls.
  Channel();
  explicit Channel(Setting setting);

  template <class... Args> void at(Level level, fmt::format_string<Args...> pattern, Args&&... arguments) const {
    if (level >= threshold_) write(level, format(pattern, std::forward<Args>(arguments)...));
  }

private:
  /// Applies one option of the setting. Returns an error message, or an empty string if the option is valid.
  std::string apply(std::string_view option);
  void write(Level level, std::string_view message) const;

  Level threshold_;
  std::FILE* output_ = stderr;
  std::shared_ptr<std::FILE> own_file_;
  const char* tag_ = nullptr; ///< the prefix of each line, such as "OPENCL"; null if the setting is unset
};

template <class... Args> void at(Level level, fmt::format_string<Args...> pattern, Args&&... arguments) {
  Channel().at(level, pattern, std::forward<Args>(arguments)...);
}

/// Prints a failure that cannot be thrown, for example in a destructor. It ignores the log level and does not allocate.
void unthrowable(std::string_view text, std::string_view prefix = "") noexcept;

} // namespace candor::log
