#pragma once

#include "compiler/lower/ir/target_info.hpp"
#include "format/target.hpp"

namespace candor::lower {

/// Returns the target whose binary is a code object for one of AMD's GPUs.
std::unique_ptr<TargetInfo> make_amdgcn_target(const candor::Target& target);

} // namespace candor::lower
