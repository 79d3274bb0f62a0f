// The rank of this process in a parallel job. It comes from the launcher's environment variables, not from MPI.
#pragma once

namespace candor {

struct Rank {
  unsigned global;
  unsigned local; ///< the rank among the job's processes on this machine
  char host[65];

  /// Returns null outside a job. It does not allocate.
  static const Rank* of_this_process() noexcept;

  /// Returns a prefix for log lines, such as "[node12 rank 3] ", which is empty outside a job. It does not allocate.
  static const char* label() noexcept;
};

} // namespace candor
