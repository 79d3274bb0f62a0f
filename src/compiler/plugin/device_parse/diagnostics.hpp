// The messages of the device parse, without the warnings that the user has seen already.
#pragma once

#include <llvm/ADT/StringSet.h>

#include <memory>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
class DiagnosticsEngine;
} // namespace clang

namespace candor {

/// Holds the file, the line and the text of each warning.
using PrintedWarnings = llvm::StringSet<>;

/// Returns a set to which each later warning of the host parse is added.
std::shared_ptr<PrintedWarnings> record_warnings(clang::CompilerInstance& host);

/// Returns a consumer that prints in the host's format. It leaves out the warnings in `printed`, and those about the
/// command line and about a precompiled header.
std::unique_ptr<clang::DiagnosticConsumer> new_printer(clang::CompilerInstance& host, const PrintedWarnings& printed);

/// Gives each diagnostic to `second` after the engine's present consumer has had it.
void chain_consumer(clang::DiagnosticsEngine& engine, std::unique_ptr<clang::DiagnosticConsumer> second);

} // namespace candor
