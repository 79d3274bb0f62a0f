// A stand-in for libcuda with the limits of an H100. Its memory is the host's, copies happen at once, and kernels
// do not run. The model `wsl` has no concurrent managed access: a kernel counts as running until the host waits, and
// meanwhile the host cannot touch any managed memory.
#pragma once

#include "stand_ins/common.hpp"

#include <array>

namespace stand_in {

struct Cuda : Calls {
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  int priority = 0; ///< The latest stream that has a priority has this one.
  int max_threads = number_from("STAND_IN_KERNEL_THREADS", 1024);
  unsigned shared_bytes = 0;
  int opted_in_shared_bytes = 0;
};

Cuda& cuda();

} // namespace stand_in
