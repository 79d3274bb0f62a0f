// Runs a child process that may crash or hang.
#pragma once

#include "doctor/reports.hpp"
#include "support/subprocess.hpp"

#include <chrono>
#include <map>
#include <memory>

namespace candor::doctor {

/// The environment variables to set. A variable without a value is removed.
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;

/// A child writes its answer to this descriptor, since drivers print to the standard streams.
inline constexpr int answer_descriptor = 3;

inline constexpr std::chrono::seconds child_deadline(8);

class Child {
public:
  /// Starts the command, with this process's environment and the changes. `folder` holds candor-supervisor.
  Child(const std::string& folder, const std::vector<std::string>& command, const EnvironmentChanges& changes,
        std::chrono::seconds limit = child_deadline);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Waits for at most `limit`, and returns whether `finish` would now return at once.
  bool wait_for(std::chrono::milliseconds limit);

  /// Waits until the child ends or its time is up. With `whole`, the output is not cut to its last part.
  Ending finish(bool whole = false);

  /// Returns what the child has answered, or an empty string. Call it after `finish`.
  std::string answer() const;

private:
  std::string describe_hang() const;

  std::chrono::seconds limit_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + limit_;
  int answer_;
  int output_;
  std::unique_ptr<Subprocess> process_;
  std::string problem_; ///< why the child could not be started
};

} // namespace candor::doctor
