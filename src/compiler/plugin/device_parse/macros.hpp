// The macros that only the device parse defines, and the tests of whether a file depends on them.
#pragma once

#include "compiler/plugin/options.hpp"

#include <optional>

namespace clang {
class PreprocessorOptions;
} // namespace clang

namespace candor {

/// Adds the macros of the device parse. A -U on the command line still removes one.
void define_device_macros(clang::PreprocessorOptions& preprocessor, const Options& options);

/// Returns whether the host parse has met one of those macros, in its own files or in a precompiled header. If it has
/// not, the device parse would see the same tokens.
bool tests_device_macros(clang::CompilerInstance& host, const Options& options);

/// Returns whether a precompiled header of the host parse cannot serve the device parse.
bool precompiled_header_tests_device_macros(clang::CompilerInstance& host, const Options& options);

/// Returns the name of a C++20 module or header unit that tests those macros, if the host parse has loaded one.
std::optional<std::string> module_that_tests_device_macros(clang::CompilerInstance& host, const Options& options);

} // namespace candor
