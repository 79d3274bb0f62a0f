// Links bitcode into a kernel's module.
#pragma once

#include "compiler/lower/ir/helpers.hpp"

#include <llvm/Support/MemoryBufferRef.h>

namespace candor::lower {

/// Adds the definitions that `module` lacks from `bitcode`. It reads the bodies of only those functions.
void link_needed(Module& module, MemoryBufferRef bitcode);

/// Does the same from the bitcode file `name` in the folder of candor-lower, and then gives everything but the kernel
/// internal linkage.
void link_library(Module& module, StringRef name);

} // namespace candor::lower
