#pragma once

namespace candor {

/// A line of the user's program. As a default argument, `source_location::current()` is the caller's line.
/// The file name is not copied: one that is no literal must outlive the work that was submitted with it.
struct source_location {
  constexpr source_location() noexcept = default;
  constexpr explicit source_location(const char* file, unsigned line) noexcept : file(file), line(line) {}

  static constexpr source_location current(const char* file = __builtin_FILE(),
                                           unsigned line = __builtin_LINE()) noexcept {
    return source_location(file, line);
  }

  const char* file = nullptr;
  unsigned line = 0;
  unsigned graph_node = 0; ///< If the line has added a node to a command graph, this is the node's index plus 1.
};

} // namespace candor

/// The last parameter of every function whose failure names the line that called it.
#define CANDOR_CALLER ::candor::source_location where = ::candor::source_location::current()
