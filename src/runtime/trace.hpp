// CANDOR_TRACE: a timeline in the JSON format that Perfetto opens. A failure to write it never reaches the program.
#pragma once

#include "runtime/command.hpp"

#include <array>

namespace candor::runtime::trace {

/// The first call opens the file.
bool is_on() noexcept;

/// Ties a command's submission to its run.
uint64_t new_id();

/// What the calling thread does while this lives. `name` has to last as long.
class Span {
public:
  Span(const char* category, std::string_view name, source_location where = {})
      : category_(category), name_(name), where_(where), start_(is_on() ? now_in_nanoseconds() : 0) {}
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;
  ~Span() {
    if (start_ != 0) [[unlikely]]
      write();
  }

private:
  void write() const noexcept;

  const char* category_;
  std::string_view name_;
  source_location where_;
  uint64_t start_;
};

/// The same for the submission of a command.
class Submit {
public:
  explicit Submit(const Command& command) : command_(command) {
    if (command.trace_id) [[unlikely]]
      start_ = now_in_nanoseconds();
  }
  Submit(const Submit&) = delete;
  Submit& operator=(const Submit&) = delete;
  ~Submit() {
    if (start_ != 0) [[unlikely]]
      write();
  }

private:
  void write() const noexcept;

  const Command& command_;
  uint64_t start_ = 0;
};

/// For a host task that has ended.
void ran_on_this_thread(const Command& command) noexcept;

/// The row of a stream.
class Track {
public:
  /// Unless the device has timed it, `times` are when it was issued and when it was seen to have finished.
  void add(const Command& command, std::array<uint64_t, 2> times, bool timed_by_device) noexcept;

private:
  int number_ = 0;
  uint64_t end_ = 0;
};

} // namespace candor::runtime::trace
