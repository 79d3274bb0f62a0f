// A stand-in for libcuda with the limits of an H100. Its memory is the host's, copies happen at once, and kernels
// do not run. $STAND_IN_INIT_ERROR makes cuInit fail with that number; $STAND_IN_DEVICES sets the number of GPUs.
#pragma once

#include <array>
#include <map>
#include <string>

namespace stand_in {

struct State {
  std::map<std::string, int> failures; ///< the next call of that function returns this
  std::map<std::string, int> calls;
  std::array<unsigned, 3> grid{};
  std::array<unsigned, 3> block{};
  int max_threads = 1024;
  int opted_in_shared_bytes = 0;
};

State& state();

} // namespace stand_in
