// Messages on stderr, as far as CANDOR_LOG asks for them. A failure is thrown, not logged.
#pragma once

#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"

#include <cstdio>
#include <memory>

namespace candor::log {

enum class Level { debug, info, warning, error, quiet };

/// The messages of one part of Candor, which a setting in the syntax of DPC++'s UR_LOG_ variables takes over from
/// CANDOR_LOG: `level:info;output:file,PATH`. A part of the value that makes no sense gets a warning, and is skipped.
class Channel {
public:
  static constexpr size_t max_length = 4096; ///< of a setting

  /// The channel of all that has no setting of its own.
  Channel();
  explicit Channel(Setting setting);

  template <class... Args> void at(Level level, fmt::format_string<Args...> pattern, Args&&... arguments) const {
    if (level >= threshold_) write(level, candor::format(pattern, std::forward<Args>(arguments)...));
  }

private:
  /// Returns what is wrong with a part, or nothing.
  std::string apply(std::string_view part);
  void write(Level level, std::string_view message) const;

  Level threshold_;
  std::FILE* output_ = stderr;
  std::shared_ptr<std::FILE> own_file_;
  const char* tag_ = nullptr; ///< "OPENCL", if the setting is there
};

template <class... Args> void at(Level level, fmt::format_string<Args...> pattern, Args&&... arguments) {
  Channel().at(level, pattern, std::forward<Args>(arguments)...);
}

/// For a failure where nothing can be thrown. No setting hides it, and it allocates nothing.
void unthrowable(std::string_view text, std::string_view occasion = "") noexcept;

} // namespace candor::log
