// The client of candor-lower.
#pragma once

#include "format/image.hpp"
#include "format/protocol.hpp"

#include <condition_variable>
#include <memory>
#include <mutex>

namespace candor {

class LowerProcess;

/// A pool of candor-lower processes, which any number of threads may use at once.
///
/// A process is started only when a request finds no idle one, so a program that lowers one kernel at a time has one
/// process. There are never more than `max_processes()`. A process returns to the pool only after it has answered, so
/// a crash or a timeout affects no other request.
class Lowerer {
public:
  struct Answer {
    LowerReply reply; ///< If candor-lower is missing, dies or hangs, the reply's failure says so, and has the log.
    std::string binary;
    bool is_verdict = true; ///< This is false in those cases, in which the failure is not about the kernel.
  };

  /// `folder` holds candor-lower. This starts no process.
  explicit Lowerer(const std::string& folder);

  /// Ends the idle processes. No call of `lower` may be running.
  ~Lowerer();

  /// Lowers one kernel, whose name for messages is `kernel`. It first waits while all processes are busy, and that time
  /// does not count towards the time limit.
  Answer lower(const LowerRequest& request, std::span<const image::View> images, std::string_view kernel);

  /// Returns how many requests run at once, which is the number of cores that this process may use.
  unsigned max_processes() const { return max_processes_; }

private:
  class Slot;

  /// Sends one message. If the answer is a failure, `log` gets what the process has printed.
  Answer ask(std::span<const std::string_view> message, std::string_view kernel, std::string& log);

  const std::string folder_;
  const unsigned max_processes_;

  std::mutex mutex_; ///< This guards the members below. No process is started, asked or ended while it is held.
  std::condition_variable slot_freed_;
  unsigned busy_slots_ = 0;
  int owner_ = 0; ///< This is the id of the process that has started those in `idle_`.
  std::vector<std::unique_ptr<LowerProcess>> idle_;
};

/// Returns a string that changes whenever candor-lower, its bitcode libraries or its LLVM do. It starts no process.
std::string lowering_identity(const std::string& folder);

/// Returns the number of cores that the process may run on.
unsigned usable_cores();

} // namespace candor
