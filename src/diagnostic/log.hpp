// Messages on stderr, as far as CANDOR_LOG asks for them. A failure is thrown, not logged.
#pragma once

#include "diagnostic/text.hpp"

namespace candor::log {

enum class Level { debug, info, warning, error, quiet };

bool enabled(Level level);
void write(Level level, std::string_view message);

template <class... Args> void at(Level level, fmt::format_string<Args...> pattern, Args&&... arguments) {
  if (enabled(level)) write(level, candor::format(pattern, std::forward<Args>(arguments)...));
}

/// For a failure where nothing can be thrown. No setting hides it.
void unthrowable(std::string_view text) noexcept;

} // namespace candor::log
