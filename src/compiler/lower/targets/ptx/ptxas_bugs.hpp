#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace candor::lower {

/// Rewrites the valid PTX instructions that NVIDIA's assembler translates wrongly, as of CUDA 13.0 and driver 580.
std::string work_around_ptxas_bugs(llvm::StringRef ptx);

} // namespace candor::lower
