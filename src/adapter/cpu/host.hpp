#pragma once

#include "adapter/table.h"

#include <vector>

namespace candor::adapter::cpu {

/// The processor that this process runs on.
candor_device_info describe_host();

/// Linux's number of each compute unit.
const std::vector<uint32_t>& usable_cores();

/// The NUMA node of one of those.
uint32_t node_of(uint32_t core);

} // namespace candor::adapter::cpu
