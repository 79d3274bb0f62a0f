#pragma once

#include "adapter/table.h"

#include <vector>

namespace candor::adapter::cpu {

/// Describes the processor that this process runs on.
candor_device_info describe_host();

/// Returns Linux's core number for each compute unit.
const std::vector<uint32_t>& usable_cores();

/// Returns the NUMA node of a core.
uint32_t node_of(uint32_t core);

} // namespace candor::adapter::cpu
