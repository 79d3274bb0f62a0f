// This process's place in a parallel job, as the job's launcher tells it. Candor needs no MPI library for that.
#pragma once

namespace candor {

struct Rank {
  unsigned global;
  unsigned local; ///< among those on its machine
  char host[65];

  /// Null outside a job. Neither function allocates.
  static const Rank* of_this_process() noexcept;

  /// "[node12 rank 3] ", or nothing outside a job.
  static const char* label() noexcept;
};

} // namespace candor
