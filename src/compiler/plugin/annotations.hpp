// The two halves of the plugin talk through annotations in the IR, so that they may run in different processes,
// as they do under -save-temps.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace candor::annotation {

/// On a kernel's entry, followed by its facts.
inline constexpr llvm::StringLiteral kernel = "candor.kernel:";

/// What SYCL_EXTERNAL expands to.
inline constexpr llvm::StringLiteral external = "candor.external";

/// Followed by the name of a SYCL attribute; the annotation's arguments are the attribute's.
inline constexpr llvm::StringLiteral attribute = "candor.attribute:";

/// Common to all of them.
inline constexpr llvm::StringLiteral prefix = "candor.";

} // namespace candor::annotation
