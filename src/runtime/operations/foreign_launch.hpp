// Launches of kernels that Candor did not compile: a driver's built-in ones, and the user's native ones.
#pragma once

#include "runtime/operations/launch_builder.hpp"

namespace candor::runtime {

/// Returns an empty slot for the value that `set_arg` was given. Throws if no kernel can have such an index.
Argument& argument_at(LaunchBuilder& launch, int index, source_location where);

Report too_many_arguments(size_t given, size_t taken);

/// Records the kernel and its index space. A request with `user_dimensions` is a plain range, whose groups the driver
/// chooses. The caller keeps `kernel` alive until the launch has finished.
void capture_foreign_launch(Operation& operation, LaunchBuilder& launch, const BundledKernel& kernel,
                            const detail::launch_request& request);

/// Checks the launch at the end of the command group, and completes the operation.
void build_foreign_launch(Operation& operation, LaunchBuilder& launch);

} // namespace candor::runtime
