// CANDOR_TRACE: a timeline in the JSON format that Perfetto opens. A failure to write it never reaches the program.
#pragma once

#include "runtime/streams/node.hpp"

namespace candor::runtime::trace {

/// Returns whether a trace is being written. The first call opens the file.
bool is_on() noexcept;

/// Writes a slice on the calling thread's row, from `start` until now.
void write_activity(const char* category, std::string_view name, source_location where, uint64_t start) noexcept;

/// Writes the submission and the run of one command, with an arrow between them. The functions are those of
/// `CommandObserver`.
class TracedCommand {
public:
  TracedCommand();

  void submitting() noexcept { submission_start_ = now_in_nanoseconds(); }
  void submitted(const Node& node) const noexcept;
  void issued() noexcept { issue_time_ = now_in_nanoseconds(); }

  /// This is only for a command that has run. It throws if the driver cannot tell the command's times.
  void completed(const Node& node) const;

private:
  uint64_t id_;
  uint64_t submission_start_ = 0;
  uint64_t issue_time_ = 0;
};

} // namespace candor::runtime::trace
