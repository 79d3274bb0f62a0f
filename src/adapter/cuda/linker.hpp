// Turns PTX into machine code without loading it. Loading may wait for the device's running kernels, and linking does
// not.
#pragma once

#include <string>

namespace candor::adapter::cuda {

struct LinkedKernel {
  std::string machine_code; ///< This is empty if the driver refuses the PTX.
  int registers = 0;        ///< Each thread uses this many. It is 0 if the driver does not say.
  int stack_bytes = 0;      ///< This includes the spilled registers.
};

LinkedKernel link(const std::string& ptx);

} // namespace candor::adapter::cuda
