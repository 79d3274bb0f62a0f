// Preprocessed source. Where the two parses differ, the output of -E is the host's text, and then the device's inside
// `#if 0`. So a tool that hashes it, as ccache does, sees a change to either, and it compiles to the same object file.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace clang {
class CompilerInstance;
} // namespace clang

namespace candor {

/// Returns the device's part of the preprocessed source that `host` compiles, if it has one.
std::optional<llvm::StringRef> device_text_of(const clang::CompilerInstance& host);

} // namespace candor
