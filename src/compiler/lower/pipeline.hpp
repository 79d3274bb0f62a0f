// The passes of lowering, in their order.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

struct LoweredKernel {
  Lowered lowered;
  std::string binary;
};

/// Lowers one kernel of `images[0]`. The other images define what that one imports. Throws a Failure if the kernel
/// cannot be lowered.
LoweredKernel lower_kernel(const LowerRequest& request, std::span<const std::string> images, LLVMContext& context);

} // namespace candor::lower
