// From a closure to a launch that an adapter can take.
#pragma once

#include "runtime/command.hpp"

#include <sycl/detail/reduction_launch.hpp>

namespace candor::runtime {

inline bool has_offset(const detail::launch_request& request) {
  return (request.offset[0] | request.offset[1] | request.offset[2]) != 0;
}

/// Copies the closure into the command.
void capture_launch(Command& command, const detail::launch_request& request);

/// At the end of the command group: checks the launch, lowers the kernel if need be, and completes its arguments.
void prepare_launch(Command& command);

/// How a range with reductions is dealt out on a device.
detail::tiling tile_for(const Device& device, uint64_t items);

} // namespace candor::runtime
