#pragma once

#include "compiler/lower/ir/target_info.hpp"

namespace candor::lower {

/// Returns the target whose binary is a SPIR-V module, for OpenCL and Level Zero.
std::unique_ptr<TargetInfo> make_spirv_target();

} // namespace candor::lower
