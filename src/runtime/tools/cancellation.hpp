// Stops the kernels that are running on the built-in CPU device.
#pragma once

#include "runtime/base/error_sink.hpp"

namespace candor::runtime {

/// Stops the kernels of the queue that has this error sink, or of all queues for null, and returns once those queues
/// are idle. For one queue, the first kernel that is stopped fails with `cancelled`.
void cancel_kernels(const ErrorSink* errors);

} // namespace candor::runtime
