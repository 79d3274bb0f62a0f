// From a closure to a launch that an adapter can take.
#pragma once

#include "runtime/command.hpp"

#include <sycl/detail/reduction_launch.hpp>

namespace candor::runtime {

/// Copies the closure into the command.
void capture_launch(Command& command, const detail::launch_request& request);

/// At the end of the command group: checks the launch, lowers the kernel if need be, and completes its arguments.
void prepare_launch(Command& command);

/// How a range with reductions is dealt out on a device.
detail::tiling tile_for(const Device& device, uint64_t items);

} // namespace candor::runtime
