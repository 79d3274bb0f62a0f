// Each target takes a flattened kernel, in which only the ids and the group built-ins are still calls, and returns
// the binary for its adapter.
#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

/// A shared object that defines an `abi::CpuKernel`.
std::string lower_for_cpu(Job& job);

/// PTX text.
std::string lower_for_ptx(Job& job);

/// A module for OpenCL and Level Zero.
std::string lower_for_spirv(Job& job);

/// An AMD code object.
std::string lower_for_amdgcn(Job& job);

} // namespace candor::lower
