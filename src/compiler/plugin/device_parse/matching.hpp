// Finds each kernel of the device parse in the host parse.
#pragma once

#include "compiler/plugin/kernels.hpp"

namespace candor {

/// Returns the host's entry for each of `device`, or null where the host parse has no such kernel.
/// In preprocessed source, columns depend on the macros and are not compared.
Entries match_kernels(const Entries& host, const Entries& device, bool is_preprocessed);

} // namespace candor
