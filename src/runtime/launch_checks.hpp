// Every limit of a launch, checked once for all backends and before any driver is asked. The reports number
// dimensions as SYCL does.
#pragma once

#include "runtime/command.hpp"

#include <optional>

namespace candor::runtime {

/// Why a kernel cannot run on a device, if that can be known without lowering it.
std::optional<Report> unmet_requirement(const Kernel& kernel, const Device& device);

/// What can be known without lowering the kernel. Returns the number of work-items.
uint64_t check_launch(const Command& command);

/// The limits that depend on the lowered code.
void check_resources(const Command& command);

/// Both, for a kernel that Candor did not compile.
uint64_t check_foreign_launch(const Command& command, bool has_groups);

} // namespace candor::runtime
