#pragma once

#include "runtime/lowering.hpp"

namespace candor::runtime {

/// Lowers a kernel, unless the cache on disk has it. `machine` names what else the code depends on.
/// A cache that cannot be read or written costs time, and nothing else.
LoweredCode lower_with_cache(const LowerRequest& request, std::span<const image::View> images,
                             std::string_view machine);

} // namespace candor::runtime
