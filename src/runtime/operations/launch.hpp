// Turns a closure and an index space into a launch that an adapter can take.
#pragma once

#include "runtime/base/observer.hpp"
#include "runtime/operations/launch_builder.hpp"

#include <sycl/detail/reduction_launch.hpp>

namespace candor::runtime {

/// Appends the `LaunchTrailer`. It is never inlined, so that the benchmarks can count its instructions among the
/// checks.
void add_trailer(Operation& operation, bool has_scratch);

/// Records the kernel and its index space, and copies the closure into the operation.
void capture_launch(Operation& operation, LaunchBuilder& launch, const detail::launch_request& request);

/// Checks the launch at the end of the command group, lowers the kernel if that is needed, and completes the operation.
/// `observer` may be null.
void build_launch(Operation& operation, LaunchBuilder& launch, CommandObserver* observer);

/// Returns how a range with reductions is divided into work-groups on a device.
detail::tiling tile_for(const Device& device, uint64_t items);

} // namespace candor::runtime
