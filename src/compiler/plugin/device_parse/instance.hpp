// The compiler instance of the device parse. It has the host's flags and source, writes no file, and adds the headers
// that it reads to the host's dependency file.
#pragma once

#include "compiler/plugin/device_parse/diagnostics.hpp"
#include "compiler/plugin/options.hpp"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace clang {
class FrontendAction;
class Preprocessor;
} // namespace clang

namespace candor {

/// Returns whether a compiler instance is that of a device parse.
bool is_device_parse(const clang::CompilerInstance& compiler);

/// Runs `action` in a compiler instance for the device. Returns false if `diagnostics` has counted an error.
bool run_for_device(clang::CompilerInstance& host, const Options& options, clang::DiagnosticConsumer& diagnostics,
                    clang::FrontendAction& action);

/// Calls `read` with a preprocessor that has not entered the main file yet.
void preprocess_for_device(clang::CompilerInstance& host, const Options& options,
                           clang::DiagnosticConsumer& diagnostics, llvm::function_ref<void(clang::Preprocessor&)> read);

} // namespace candor
