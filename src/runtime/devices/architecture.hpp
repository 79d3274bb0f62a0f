// Names a device's processor as sycl_ext_oneapi_device_architecture does.
#pragma once

#include "adapter/table.h"

#include <sycl/ext/oneapi/experimental/device_architecture.hpp>

namespace candor::runtime {

/// Returns the device's category and version. For a GPU that is newer than the extension's list, the result is none of
/// the enumerators, but it still compares correctly with them.
detail::architecture architecture_of(const candor_device_info& info);

/// Returns an enumerator, which is `unknown` for such a GPU.
detail::architecture listed_architecture_of(const candor_device_info& info);

} // namespace candor::runtime
