// One running candor-lower.
#pragma once

#include "diagnostic/report.hpp"
#include "support/subprocess.hpp"

#include <memory>

namespace candor {

/// The process, with its socket and its log. Only one thread at a time may use it. Destroying it kills the process.
class LowerProcess {
public:
  LowerProcess() = default;
  LowerProcess(const LowerProcess&) = delete;
  LowerProcess& operator=(const LowerProcess&) = delete;
  ~LowerProcess();

  /// Starts the candor-lower in `folder`. Returns why that has failed, or an empty string.
  std::string start(const std::string& folder);

  /// Sends a message, and blocks until it has the two parts of the answer. Returns nothing if the process has died or
  /// is overdue. `kernel` is the name that the user is told if this takes long.
  std::optional<std::vector<std::string>> ask(std::span<const std::string_view> message, std::string_view kernel);

  /// Returns what the process has printed since the last request.
  std::string log() const;

  /// Returns whether the last request has used up its time limit.
  bool is_overdue() const;

  /// Ends a process that has not answered, and returns why it has not.
  Report explain_silence();

private:
  using Clock = std::chrono::steady_clock;

  bool await_answer(std::string_view kernel) const;
  Report explain_death();

  std::unique_ptr<Subprocess> process_;
  int socket_ = -1;
  int log_ = -1;
  bool asked_ = false;
  Clock::time_point asked_at_;
};

} // namespace candor
