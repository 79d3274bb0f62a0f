// A helper process that the user's program does not see. All helper programs are started through this class.
//
// As a child of the program, a helper would keep `wait` from returning, raise SIGCHLD, and lose its status to the
// program's handler. So Candor clones a child that sends no signal and that `wait` does not report. That child starts
// candor-supervisor and ends. `init` adopts the supervisor, which runs the helper and reports how it has ended.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <sys/types.h>
#include <vector>

namespace candor {

/// Returns whether this process is `init`, as in a container, or a subreaper. Supervisors then become its children
/// after all, so no helper should be kept while it is idle.
bool adopts_orphans();

class Subprocess {
public:
  /// In the list of descriptors, this stands for this process's own descriptor of the same number.
  static constexpr int inherited = -2;

  /// Starts `command`, which is looked up on the PATH of `environment` without a shell. `folder` holds
  /// candor-supervisor. The helper gets `descriptors` as its 0, 1 and so on. It gets no others, since it would hold the
  /// user's pipes open.
  Subprocess(const std::string& folder, const std::vector<std::string>& command,
             const std::vector<std::string>& environment, std::span<const int> descriptors);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  /// Kills the helper. The helper is also killed when this process ends.
  ~Subprocess();

  /// Returns why the helper could not be started, or an empty string if it was started.
  const std::string& problem() const { return problem_; }

  pid_t id() const { return id_; }

  /// Waits for the helper to end, and returns whether it has ended within the limit.
  bool wait_for(std::chrono::milliseconds limit);

  /// Returns the helper's status as `waitpid` gives it. There is none while it runs, or if the supervisor has been
  /// killed too.
  std::optional<int> status() const { return status_; }

private:
  int socket_ = -1;
  pid_t supervisor_ = 0;
  pid_t id_ = 0;
  bool has_ended_ = false;
  std::optional<int> status_;
  std::string problem_;
};

} // namespace candor
