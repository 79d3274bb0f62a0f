#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Gives each libm function in the module its name in OpenCL C, which is what libclc defines.
/// Returns whether there was any.
bool name_math_as_opencl(Module& module);

/// Supplies the module's math from the bitcode file `library`.
void link_libclc(Module& module, StringRef library);

} // namespace candor::lower
