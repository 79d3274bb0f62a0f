// Checks every limit of a launch, once for all backends and before any driver is asked. The reports number dimensions
// as SYCL does.
#pragma once

#include "runtime/operations/launch_builder.hpp"

namespace candor::runtime {

/// Throws unless the bundle holds the operation's kernel for its device and context.
void check_bundle(const Operation& operation, const Bundle& bundle);

/// Checks all that can be known without lowering the kernel. Returns the number of work-items.
uint64_t check_launch(const Operation& operation, const LaunchBuilder& launch);

/// Checks the limits that depend on the lowered code.
void check_resources(const Operation& operation, const LaunchBuilder& launch);

/// Checks all limits of a kernel that Candor did not compile. Returns the number of work-items.
uint64_t check_foreign_launch(const Operation& operation, const LaunchBuilder& launch, bool has_groups);

} // namespace candor::runtime
