#pragma once

#include "compiler/lower/ir/target_info.hpp"
#include "format/target.hpp"

namespace candor::lower {

/// Returns the target whose binary is PTX text, for NVIDIA's GPUs.
std::unique_ptr<TargetInfo> make_ptx_target(const candor::Target& target);

} // namespace candor::lower
