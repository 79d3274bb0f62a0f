// Every limit of a launch, checked once for all backends and before any driver is asked. The reports number
// dimensions as SYCL does.
#pragma once

#include "runtime/command.hpp"

namespace candor::runtime {

/// What can be known without lowering the kernel. Returns the number of work-items.
uint64_t check_launch(const Command& command);

/// The limits that depend on the lowered code.
void check_resources(const Command& command);

} // namespace candor::runtime
