// A helper process that the user's program does not see.
//
// As a child of the program, a helper would keep `wait` from returning, raise SIGCHLD, and lose its status to the
// program's handler. So a child that sends no signal, and that `wait` does not report, starts candor-supervisor and
// ends. The supervisor, which `init` adopts, runs the helper and reports how it has ended.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <sys/types.h>
#include <vector>

namespace candor {

/// Whether this process is `init`, as in a container, or a subreaper. Supervisors then become its children after all,
/// so no helper should be kept while it is idle.
bool adopts_orphans();

class Subprocess {
public:
  /// In the place of a descriptor, it stands for this process's own of the same number.
  static constexpr int inherited = -2;

  /// `folder` holds candor-supervisor. The helper is looked for on the PATH of `environment`, and no shell is involved.
  /// It gets `descriptors` as its 0, 1 and so on, and no others, since it would hold the user's pipes open.
  Subprocess(const std::string& folder, const std::vector<std::string>& command,
             const std::vector<std::string>& environment, std::span<const int> descriptors);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  /// Kills the helper. So does the end of this process.
  ~Subprocess();

  /// Why it could not be started; empty if it was.
  const std::string& problem() const { return problem_; }

  pid_t id() const { return id_; }

  /// Returns whether it has ended within the limit.
  bool wait_for(std::chrono::milliseconds limit);

  /// As `waitpid` gives it. There is none before the end, or if the supervisor has been killed too.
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
