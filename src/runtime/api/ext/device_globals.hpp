// The instances of `device_global` variables. Each device has one in each context, which lies in device USM.
#pragma once

#include "runtime/operations/launch_builder.hpp"
#include "runtime/scheduling/queue.hpp"

#include <sycl/detail/device_global_copy.hpp>

namespace candor::runtime {

/// Writes the address of each instance that a built launch uses into its arguments. The first use of an instance
/// allocates it, and blocks until it has its initial value.
void bind_device_globals(const Queue& queue, Operation& operation, const LaunchBuilder& launch);

/// Returns where the elements of a copy lie in the instance for this queue. Throws if they are out of range.
void* address_of(const detail::device_global_part& part, const Queue& queue, source_location where);

} // namespace candor::runtime
