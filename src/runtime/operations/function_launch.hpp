// Launches of kernels that are free functions. Their arguments become a closure, and the rest is as for a lambda.
#pragma once

#include "runtime/operations/launch_builder.hpp"

namespace candor::runtime {

/// Records a `sycl::kernel` and its index space. Its arguments may still be set afterwards.
void capture_function_launch(Operation& operation, LaunchBuilder& launch, const BundledKernel& kernel,
                             const detail::launch_request& request);

/// Makes a closure of the arguments, before `build_launch`. Throws unless the index space and each argument suit the
/// function.
void bind_function_arguments(Operation& operation, LaunchBuilder& launch);

} // namespace candor::runtime
