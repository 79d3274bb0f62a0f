// Contexts that the user has made with the driver's API, and may destroy with it again.
#pragma once

#include "runtime/devices/context.hpp"

namespace candor::runtime {

/// Returns a context of those of `devices` that the native context holds, or null if it holds none. This also closes
/// what is left of earlier native contexts that nothing uses any more.
std::shared_ptr<Context> adopt_context(const std::vector<Device*>& devices, candor_native native,
                                       const sycl::async_handler& handler);

} // namespace candor::runtime
