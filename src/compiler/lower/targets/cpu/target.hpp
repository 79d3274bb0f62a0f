#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Returns the target whose binary is a shared object that defines an `abi::CpuKernel`.
std::unique_ptr<TargetInfo> make_cpu_target(const candor::Target& target);

} // namespace candor::lower
