#pragma once

#include "adapter/table.h"

namespace candor::adapter::cpu {

/// The processor that this process runs on.
candor_device_info describe_host();

} // namespace candor::adapter::cpu
