// Every limit of a launch, checked once for all backends and before any driver is asked. The reports number
// dimensions as SYCL does.
#pragma once

#include "compiler/format/facts.hpp"
#include "runtime/command.hpp"

#include <optional>

namespace candor::runtime {

/// Why its attributes or its types keep a kernel off a device, if they do.
std::optional<Report> unmet_requirement(const KernelFacts& facts, const Device& device);

/// What can be known without lowering the kernel. Returns the number of work-items.
uint64_t check_launch(const Command& command);

/// The limits that depend on the lowered code.
void check_resources(const Command& command);

} // namespace candor::runtime
