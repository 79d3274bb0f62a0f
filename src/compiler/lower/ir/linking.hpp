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

/// Returns whether `name` is that of a function of device_library/checks.cpp.
inline bool is_check_function(StringRef name) { return name.starts_with("candor_check_"); }

/// Links the functions of that file which the module calls. They stay out of line, unless it `inlines` them.
void link_check_functions(Module& module, bool inlines);

} // namespace candor::lower
