#pragma once

#include "runtime/kernels/kernel.hpp"

#include <optional>

namespace candor::runtime {

/// Returns why a kernel cannot run on a device, as far as that is known without lowering it.
std::optional<Report> unmet_requirement(const Kernel& kernel, const Device& device);

} // namespace candor::runtime
