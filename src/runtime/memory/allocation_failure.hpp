#pragma once

#include "runtime/devices/device.hpp"

namespace candor::runtime {

/// Explains why `bytes` could not be allocated on a device, with what is free and what this process holds. `error` is
/// null if the driver was not asked at all.
Report allocation_failure(const Device& device, candor_status error, uint64_t bytes, std::string_view purpose);

} // namespace candor::runtime
