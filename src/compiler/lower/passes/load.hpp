#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Loads the code that the kernel reaches from its images and from the device library. It sets the job's facts, module
/// and kernel.
void load_kernel(Job& job, LLVMContext& context, std::span<const std::string> images);

} // namespace candor::lower
