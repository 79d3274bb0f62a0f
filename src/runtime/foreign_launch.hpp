// Launches of kernels that Candor did not compile: a driver's built-in ones, and the user's native ones.
#pragma once

#include "runtime/bundle.hpp"
#include "runtime/command.hpp"

namespace candor::runtime {

/// Room for what `set_arg` was given.
Argument& argument_at(Command& command, int index, source_location where);

Report too_many_arguments(size_t given, size_t taken);

/// A `request` with `user_dimensions` is a plain range, whose groups the driver chooses.
void capture_foreign_launch(Command& command, std::shared_ptr<const BundledKernel> kernel,
                            const detail::launch_request& request);

/// At the end of the command group, as `prepare_launch`.
void prepare_foreign_launch(Command& command);

} // namespace candor::runtime
