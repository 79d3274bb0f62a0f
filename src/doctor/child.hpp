// A process that may crash or hang.
#pragma once

#include "doctor/reports.hpp"
#include "support/subprocess.hpp"

#include <chrono>
#include <map>
#include <memory>

namespace candor::doctor {

/// Variables to set or, without a value, to remove.
using Changes = std::map<std::string, std::optional<std::string>>;

/// Where a child writes its answer, since drivers print to the standard streams.
inline constexpr int answer_descriptor = 3;

inline constexpr std::chrono::seconds child_deadline(8);

class Child {
public:
  /// Starts it, with this process's environment and the changes. `folder` holds candor-supervisor.
  Child(const std::string& folder, const std::vector<std::string>& command, const Changes& changes,
        std::chrono::seconds limit = child_deadline);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// Waits until it ends or until the deadline, counted from its start. With `whole`, the output is not cut.
  Ending finish(bool whole = false);

  /// After `finish`. Empty unless it answered.
  std::string answer() const;

private:
  std::string describe_hang() const;

  std::chrono::seconds limit_;
  std::chrono::steady_clock::time_point deadline_ = std::chrono::steady_clock::now() + limit_;
  int answer_;
  int output_;
  std::unique_ptr<Subprocess> process_;
  std::string problem_; ///< why it has not started
};

} // namespace candor::doctor
