// Launches of kernels that are free functions. Their arguments become a closure, and the rest is as for a lambda.
#pragma once

#include "runtime/bundle.hpp"
#include "runtime/command.hpp"

namespace candor::runtime {

/// For a `sycl::kernel`, whose arguments may still be set afterwards.
void capture_function_launch(Command& command, const BundledKernel& kernel, const detail::launch_request& request);

/// Before `prepare_launch`. Throws unless the index space and each argument suit the function.
void prepare_function_launch(Command& command);

} // namespace candor::runtime
